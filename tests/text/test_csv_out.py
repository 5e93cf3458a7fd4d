import csv
import io
from fractions import Fraction

import pytest

from mookao.csv_out import delimiter_for, write_csv

ROWS = [[1, "Żak, Łucja", Fraction(2, 3)], [None, "Ola", -0.5]]


def test_a_file_has_a_byte_order_mark_and_the_numbers_of_its_locale():
    header = ["rank", "name", "score"]
    assert (
        write_csv(header, ROWS).decode()
        == '\ufeffrank,name,score\r\n1,"Żak, Łucja",0.666667\r\n,Ola,-0.500000\r\n'
    )
    assert (
        write_csv(header, ROWS, ";").decode()
        == "\ufeffrank;name;score\r\n1;Żak, Łucja;0,666667\r\n;Ola;-0,500000\r\n"
    )


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1", "a;=1", "a,=1", 'a;"=1']
)
@pytest.mark.parametrize("written", ",;")
@pytest.mark.parametrize("opened", ",;")
def test_no_cell_is_a_formula_even_when_opened_with_the_other_separator(name, written, opened):
    saved = write_csv(["rank", "name"], [[1, name]], written).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(saved), delimiter=opened) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))]
    assert "'" in saved


def test_other_text_is_left_as_it_is():
    assert write_csv(["a-b", "http://x/#t=a+b"], []).decode("utf-8-sig") == "a-b,http://x/#t=a+b\r\n"


def test_the_delimiter_follows_the_first_language():
    assert {delimiter_for(tag) for tag in ["pl", "pl_PL.UTF-8", "PL-pl,en;q=0.8", "de-DE"]} == {";"}
    assert {delimiter_for(tag) for tag in [None, "", "C", "en-US,pl;q=0.8", "es-MX", "fil"]} == {","}


def test_a_row_is_written_before_the_next_is_asked_for():
    def rows():
        row = []
        for name in ("Ola", "Staś"):
            row[:] = [name]
            yield row

    assert write_csv(["name"], rows()).decode() == "\ufeffname\r\nOla\r\nStaś\r\n"
