package nextev.experiment;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import nextev.study.Summary;
import nextev.study.Tally;

/**
 * A table with a row for each replication, and a column for each name that was recorded. It never
 * changes, and any thread may read it.
 *
 * <p>Means and intervals skip missing values. A name that no replication has recorded throws {@link
 * IllegalArgumentException}.
 */
public final class Results {
    private static final double USUAL_LEVEL = 0.95;

    private final Table table;
    private final int rows;
    private final int columns;

    Results(Table table, int rows, int columns) {
        this.table = table;
        this.rows = rows;
        this.columns = columns;
    }

    /** {@return the number of replications} */
    public int size() {
        return rows;
    }

    /** {@return the names, in the order in which they were first recorded} */
    public List<String> names() {
        return table.names(columns);
    }

    /**
     * {@return a new array with one value for each replication, in order} A missing one is NaN.
     *
     * @param name of the figure
     */
    public double[] values(String name) {
        return table.values(known(name), rows);
    }

    /**
     * {@return the mean, which is NaN if every value is missing}
     *
     * @param name of the figure
     */
    public double mean(String name) {
        return stats(name).mean();
    }

    /**
     * {@return half the width of the mean's 95% confidence interval}
     *
     * @param name of the figure
     */
    public double halfWidth(String name) {
        return halfWidth(name, USUAL_LEVEL);
    }

    /**
     * {@return half the width of the mean's confidence interval, as {@link
     * Tally#independentHalfWidth} gives it} It is NaN below two values.
     *
     * @param name of the figure
     * @param level the confidence, such as 0.99
     */
    public double halfWidth(String name, double level) {
        return table.ask(known(name), rows, it -> it.independentHalfWidth(level));
    }

    /**
     * Gives these figures minus the other's, replication by replication. Where either value is
     * missing, so is the difference.
     *
     * @param other results of the same replications
     * @return the differences, for the names that both have
     * @throws IllegalArgumentException unless both have the same replications
     */
    public Results minus(Results other) {
        if (rows != other.rows || (rows > 0 && table.first != other.table.first))
            throw new IllegalArgumentException(
                    "a difference needs the same replications on both sides, not " + range() +
                    " and " + other.range());
        Map<String, double[]> differences = new LinkedHashMap<>();
        for (String name : names()) {
            if (!other.table.has(name, other.columns)) continue;
            double[] own = values(name);
            double[] others = other.values(name);
            for (int row = 0; row < rows; row++)
                own[row] = Replication.checked(name, own[row] - others[row]);
            differences.put(name, own);
        }
        Table difference = new Table(table.first);
        for (int row = 0; row < rows; row++) {
            Map<String, Double> figures = new LinkedHashMap<>();
            for (Map.Entry<String, double[]> it : differences.entrySet())
                figures.put(it.getKey(), it.getValue()[row]);
            difference.addRow(figures);
        }
        return difference.soFar();
    }

    /**
     * {@return a table with a row for each name} It has the number of values, their mean, half the
     * width of its 95% interval, and the extremes. The text is for people to read, and may change.
     *
     * @param title the heading of the names
     */
    public String report(String title) {
        List<List<String>> lines = new ArrayList<>();
        lines.add(List.of(Text.onOneLine(title), "n", "mean", "+-95%", "min", "max"));
        for (String name : names()) {
            Summary stats = stats(name);
            lines.add(List.of(Text.onOneLine(name), Long.toString(stats.count()),
                              Text.rounded(stats.mean()), Text.rounded(halfWidth(name)),
                              Text.rounded(stats.min()), Text.rounded(stats.max())));
        }
        return Text.inColumns(lines);
    }

    /**
     * Writes the table as CSV, after RFC 4180. The first column is {@code replication}. Numbers
     * read back exactly, and a missing one is empty. A name that a spreadsheet would take for a
     * formula gets an apostrophe before it.
     *
     * @param out where to, such as a {@link java.io.Writer}, which it neither flushes nor closes
     * @throws IOException if {@code out} throws it
     */
    public void writeCsv(Appendable out) throws IOException {
        List<double[]> all = new ArrayList<>();
        out.append("replication");
        for (String name : names()) {
            out.append(',').append(Text.csvField(name));
            all.add(values(name));
        }
        out.append("\r\n");
        for (int row = 0; row < rows; row++) {
            out.append(Long.toString(table.first + row));
            for (double[] column : all)
                out.append(',').append(Double.isNaN(column[row]) ? ""
                                                                 : Double.toString(column[row]));
            out.append("\r\n");
        }
    }

    /** {@return the report} */
    @Override
    public String toString() {
        return report("Results");
    }

    private String range() {
        return rows + " from number " + table.first;
    }

    private Summary stats(String name) {
        return table.ask(known(name), rows, Tally::stats);
    }

    private String known(String name) {
        if (!table.has(name, columns))
            throw new IllegalArgumentException("no replication has recorded \"" + name + "\"");
        return name;
    }
}
