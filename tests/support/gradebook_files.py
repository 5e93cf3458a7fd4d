"""One class, as each site exports it."""

from mookao.uploads.gradebooks import read_gradebook

STUDENTS = ["Ala Nowak", "Olek Bąk", "Ewa Lis"]

MOODLE = """\
"First name","Last name","ID number",Institution,Department,"Email address","Quiz: One (Real)",\
"Course total (Real)","Last downloaded from this course"
Ala,Nowak,0412,,,ala@example.com,7.50,7.50,1781000000
Olek,Bąk,0413,,,olek@example.com,-,-,1781000000
Ewa,Lis,,,,ewa@example.com,10.00,10.00,1781000000
"""
MOODLE_PL = """\
Imię;Nazwisko;"Numer ID";Instytucja;Wydział;E-mail;"Kurs razem (Punkty)";"Ostatnio pobrane z tego kursu"
Ala;Nowak;0412;;;ala@example.com;-;1781000000
Olek;Bąk;0413;;;olek@example.com;-;1781000000
Ewa;Lis;;;;ewa@example.com;-;1781000000
"""
WORKSHEET = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 7001","Ala Nowak",ala@example.com,"Submitted for grading",,20.00,Yes,"1 June 2026, 9:15",-,
"Participant 7002","Olek Bąk",olek@example.com,"Submitted for grading",,20.00,Yes,"2 June 2026, 8:00",-,
"Participant 7003","Ewa Lis",ewa@example.com,"No submission",,20.00,Yes,-,-,"Ill, and
excused"
"""
WORKSHEET_PL = """\
\ufeffIdentyfikator,"Imię i nazwisko",Status,Ocena,"Maksymalna ocena","Ostatnia modyfikacja (ocena)"
"Uczestnik 7001","Ala Nowak","Przesłane do oceny",,"100,00",-
"Uczestnik 7002","Olek Bąk","Przesłane do oceny",,"100,00",-
"Uczestnik 7003","Ewa Lis","Brak zadania",,"100,00",-
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Team (31),Assignments Current Score,Current Score,Final Score
,,,,,Manual Posting,,,
    Points Possible,,,,,10.00,(read only),(read only),(read only)
"Nowak, Ala",101,0412,anowak,Lab 1,7.50,75.00,75.00,75.00
"Bąk, Olek",102,0413,obak,Lab 1,,,,0.00
"Lis, Ewa",103,,elis,Lab 2,EX,,,
"Student, Test",999,,4f2a9c,Lab 1 and Lab 2,,,,0.00
"""
USOS = """\
"os_id";"imie";"imie2";"nazwisko";"nr_albumu";"Ocena";"Komentarz"\r
"413";"Ala";"Maria";"Nowak";"0412";"";""\r
"88002";"Olek";"";"Bąk";"0413";"";""\r
"88003";"Ewa";"";"Lis";"0414";"";""\r
"""
PLAIN = """\
Sztuczna inteligencja, grupa 2

Lp.\tImię i nazwisko\tNr albumu\tKolokwium
1\tAla Nowak\t0412\t4,5
2\tOlek Bąk\t0413
3\tEwa Lis\t0414\t=2+1
\tŚrednia\t\t3,75"""

EXPORTS = {
    "moodle": MOODLE,
    "moodle in Polish": MOODLE_PL,
    "worksheet": WORKSHEET,
    "worksheet in Polish": WORKSHEET_PL,
    "canvas": CANVAS,
    "usos": USOS,
    "plain": PLAIN,
}


def cells_of(data):
    """Returns the filled cells of the header and of each row under it, by the row's number."""
    table = read_gradebook(data)._class
    return {row.number: [cell for cell in row.cells if cell] for row in [table.header, *table.rows]}
