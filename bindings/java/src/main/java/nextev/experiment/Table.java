package nextev.experiment;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import nextev.study.Tally;

/**
 * An experiment's figures. Rows and columns are only ever added, so that a {@link Results} is a
 * view of the first few of each, and costs no copy.
 */
final class Table {
    private static final class Column {
        final String name;
        final int place;
        double[] values = {};
        /** Of the values that are not missing. */
        final Tally present = new Tally();

        Column(String name, int place) {
            this.name = name;
            this.place = place;
        }

        void set(int row, double value) {
            if (row >= values.length) values = first(Math.max(row + 1, 2 * values.length));
            values[row] = value;
            if (!Double.isNaN(value)) present.add(value);
        }

        double[] first(int count) {
            double[] copy = Arrays.copyOf(values, count);
            Arrays.fill(copy, Math.min(values.length, count), count, Double.NaN);
            return copy;
        }
    }

    /** The number of the first replication. */
    final long first;
    private final List<Column> columns = new ArrayList<>();
    private final Map<String, Column> byName = new HashMap<>();
    private int rows;

    Table(long first) {
        this.first = first;
    }

    synchronized void addRow(Map<String, Double> figures) {
        figures.forEach((name, value) -> {
            if (!byName.containsKey(name)) {
                Column column = new Column(name, columns.size());
                columns.add(column);
                byName.put(name, column);
            }
            byName.get(name).set(rows, value);
        });
        rows++;
    }

    synchronized Results soFar() {
        return new Results(this, rows, columns.size());
    }

    synchronized List<String> names(int count) {
        return columns.subList(0, count).stream().map(it -> it.name).toList();
    }

    /** Whether the name is among this many first columns. */
    synchronized boolean has(String name, int count) {
        return byName.containsKey(name) && byName.get(name).place < count;
    }

    synchronized double[] values(String name, int count) {
        return byName.get(name).first(count);
    }

    /** Asks a tally of a column's first few values. It has one ready only for all of them. */
    synchronized<T> T ask(String name, int count, Function<Tally, T> question) {
        if (count == rows) return question.apply(byName.get(name).present);
        try (Tally earlier = new Tally()) {
            for (double value : values(name, count))
                if (!Double.isNaN(value)) earlier.add(value);
            return question.apply(earlier);
        }
    }
}
