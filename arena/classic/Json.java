import java.nio.charset.StandardCharsets;
import java.util.*;

/**
 * A JSON object from a server. A general library takes longer to load and warm up than a short game takes to play,
 * and most of a tick's numbers are never asked for, so they are parsed only when they are.
 */
final class Json {
    private record Digits(byte[] text, int start, int end) { }

    private final Map<String, Object> fields = new HashMap<>(32);

    static Json parse(byte[] text) { return (Json) new Parser(text).value(); }

    boolean has(String key) { return fields.get(key) != null; }
    String type() { return text("type"); }
    String text(String key) { return (String) fields.get(key); }
    boolean flag(String key) { return fields.get(key) == Boolean.TRUE; }
    Json object(String key) { return (Json) fields.get(key); }
    int integer(String key) { return (int) number(key); }

    double number(String key) {
        if (fields.get(key) instanceof Double known) return known;
        double value = toNumber(fields.get(key));
        fields.put(key, value);
        return value;
    }

    @SuppressWarnings("unchecked")
    <T> List<T> list(String key) { return has(key) ? (List<T>) fields.get(key) : List.of(); }

    static double toNumber(Object item) {
        Digits digits = (Digits) item;
        return Double.parseDouble(new String(digits.text, digits.start, digits.end - digits.start, StandardCharsets.ISO_8859_1));
    }

    static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || letter == '"' || letter == '\\') out.append("\\u").append(HexFormat.of().toHexDigits(letter));
            else out.append(letter);
        }
        return out.append('"').toString();
    }

    /** It trusts the server to send valid JSON. */
    private static final class Parser {
        private final byte[] text;
        private int at;

        Parser(byte[] text) { this.text = text; }

        private byte next() {
            while (text[at] <= ' ' || text[at] == ',' || text[at] == ':') at++;
            return text[at];
        }

        Object value() {
            byte first = next();
            int start = at++;
            if (first == '"') return string();
            if (first == '{') {
                Json object = new Json();
                while (next() != '}') object.fields.put((String) value(), value());
                at++;
                return object;
            }
            if (first == '[') {
                List<Object> items = new ArrayList<>();
                while (next() != ']') items.add(value());
                at++;
                return items;
            }
            while (text[at] > ' ' && text[at] != ',' && text[at] != '}' && text[at] != ']') at++;
            return first == 'n' ? null : first == 't' ? Boolean.TRUE : first == 'f' ? Boolean.FALSE : new Digits(text, start, at);
        }

        private String string() {
            int start = at;
            boolean escaped = false;
            for (; text[at] != '"'; at++) {
                if (text[at] == '\\') { escaped = true; at++; }
            }
            String raw = new String(text, start, at++ - start, StandardCharsets.UTF_8);
            if (!escaped) return raw;
            StringBuilder out = new StringBuilder();
            for (int i = 0; i < raw.length(); i++) {
                if (raw.charAt(i) != '\\') out.append(raw.charAt(i));
                else if (raw.charAt(++i) != 'u') out.append("\b\f\n\r\t\"\\/".charAt("bfnrt\"\\/".indexOf(raw.charAt(i))));
                else out.append((char) HexFormat.fromHexDigits(raw, i + 1, (i += 4) + 1));
            }
            return out.toString();
        }
    }
}
