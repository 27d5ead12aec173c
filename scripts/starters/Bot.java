// A dominoes bot for dekabes, in Java 11 or later. Make `score` smarter, then see if it helped:
//
//     dekabes check "java Bot.java"
//     dekabes match "java Bot.java" greedy --games 1000

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

class Bot {
    /** An option: try another value with --set DOUBLE=8, or let `dekabes tune` find one. */
    static int doubleBonus = 0;

    /**
     * The turn has hand, ends, history, hand_sizes, lacks and more.
     * To debug, use System.err and run with --trace: System.out is for the referee.
     */
    static double score(Json turn, Json move) {
        double high = move.get("tile").get(0).number();
        double low = move.get("tile").get(1).number();
        return high + low + (high == low ? doubleBonus : 0);
    }

    /** Returns one entry of the turn's `legal`. */
    static Json choose(Json turn) {
        Json best = turn.get("legal").get(0);
        for (Json move : turn.get("legal").items) {
            if (score(turn, move) > score(turn, best)) {
                best = move;
            }
        }
        return best;
    }

    static String reply(Json turn) {
        Json move = choose(turn);
        Json tile = move.get("tile");
        return String.format("{\"id\":%s,\"tile\":[%s,%s],\"end\":\"%s\"}",
            turn.get("id").text, tile.get(0).text, tile.get(1).text, move.get("end").text);
    }

    public static void main(String[] arguments) throws IOException {
        // With --batch it gets many games' turns at once, with no history: much faster.
        // Use that only while the bot remembers nothing from one turn to the next.
        String speed = List.of(arguments).contains("--batch") ? ",\"batch\":256,\"history\":false" : "";
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Json message = new Parser(line).value();
            String type = message.get("type").text;
            if (type.equals("hello")) {
                System.out.println("{\"type\":\"ready\",\"options\":{\"DOUBLE\":" + doubleBonus + "}" + speed + "}");
            } else if (type.equals("options")) {
                doubleBonus = (int) message.get("options").get("DOUBLE").number();
            } else if (type.equals("turn")) {
                System.out.println(reply(message));
            } else if (type.equals("turns")) {
                String moves = message.get("turns").items.stream().map(Bot::reply).collect(Collectors.joining(","));
                System.out.println("{\"moves\":[" + moves + "]}");
            }
            // Any other type of message needs no answer.
        }
    }

    /** A JSON value. Read it like turn.get("hand").get(0).get(1).number(), and loop over an array's `items`. */
    static final class Json {
        /** Of a string (with its escapes left in), a number, true, false or null. */
        String text = "";
        final List<Json> items = new ArrayList<>();
        final Map<String, Json> fields = new HashMap<>();

        Json get(String key) {
            return fields.get(key);
        }

        Json get(int index) {
            return items.get(index);
        }

        double number() {
            return Double.parseDouble(text);
        }
    }

    /** The referee's JSON is valid, so this checks nothing. */
    static final class Parser {
        private final String line;
        private int at;

        Parser(String line) {
            this.line = line;
        }

        Json value() {
            Json value = new Json();
            char first = peek();
            int start = at++;
            if (first == '{') {
                while (peek() != '}') {
                    value.fields.put(value().text, value());
                }
                at++;
            } else if (first == '[') {
                while (peek() != ']') {
                    value.items.add(value());
                }
                at++;
            } else if (first == '"') {
                while (line.charAt(at) != '"') {
                    at += line.charAt(at) == '\\' ? 2 : 1;
                }
                value.text = line.substring(start + 1, at++);
            } else {
                while (" \t,]}".indexOf(line.charAt(at)) < 0) {
                    at++;
                }
                value.text = line.substring(start, at);
            }
            return value;
        }

        /** The next character that is not a space or a separator. */
        private char peek() {
            while (" \t,:".indexOf(line.charAt(at)) >= 0) {
                at++;
            }
            return line.charAt(at);
        }
    }
}
