package nextev.experiment;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The text of an experiment's report and CSV, which is the same in every locale. */
final class Text {
    private static final Pattern FORMULA = Pattern.compile("[ \t\r\n]*[-=+@]");
    /** In many countries a spreadsheet splits at semicolons. */
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[,;\"\t\r\n]");

    private Text() {}

    /** A name as a field of RFC 4180. An apostrophe keeps it from being taken for a formula. */
    static String csvField(String name) {
        String text = FORMULA.matcher(name).lookingAt() ? "'" + name : name;
        return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }

    static String rounded(double number) {
        return Double.isNaN(number) ? "-" : String.format(Locale.ROOT, "%.6g", number);
    }

    static String onOneLine(String text) {
        return text.replaceAll("\\p{Cntrl}", " ");
    }

    /** The first column is set to the left, and the others to the right. */
    static String inColumns(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows)
            for (int i = 0; i < widths.length; i++)
                widths[i] = Math.max(widths[i], widthOf(row.get(i)));
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            text.append(row.get(0)).append(" ".repeat(widths[0] - widthOf(row.get(0))));
            for (int i = 1; i < widths.length; i++)
                text.append(" ".repeat(2 + widths[i] - widthOf(row.get(i)))).append(row.get(i));
            text.append('\n');
        }
        return text.toString();
    }

    private static int widthOf(String text) {
        return text.codePointCount(0, text.length());
    }
}
