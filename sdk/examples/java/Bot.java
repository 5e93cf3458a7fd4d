// A bot as a program: it sheds as many cards as it can. Try: mookao arena java greedy
// It finds the moves with a pattern. To read more of the Hand, put a JSON library's jar beside it, such as Gson's.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

public class Bot {
    static final String MOVES = "\"legal_moves\":[{";
    static final Pattern MOVE = Pattern.compile("\\{[^}]*}");
    static final Pattern CARDS = Pattern.compile("\"cards\":\\[([^\\]]*)]");

    static int shed(String move) {
        var cards = CARDS.matcher(move);
        return cards.find() ? cards.group(1).split(",").length : 0;
    }

    static String choose(List<String> moves) {
        return moves.stream().max(Comparator.comparingInt(Bot::shed)).orElseThrow();
    }

    public static void main(String[] args) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String hand; (hand = input.readLine()) != null; ) {
            int start = hand.indexOf(MOVES);
            if (start < 0) continue; // that game is over, and takes no answer
            String listed = hand.substring(start, hand.indexOf("}]", start) + 1);
            var moves = MOVE.matcher(listed).results().map(MatchResult::group).collect(Collectors.toList());
            System.out.println(choose(moves));
        }
    }
}
