package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.io.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import nextev.study.*;
import org.junit.jupiter.api.Test;

/** The files with items that tests/data/saved describes. */
class StoredItemsTest {
    static final class Model {
        final ValueCalendar<Double> calendar = new ValueCalendar<>();
        final WaitingLine<Integer> line = new WaitingLine<>(calendar, Discipline.FIFO);
        final Resource<Short> desk = new Resource<>(calendar, 1, Discipline.FIFO);

        static Model started() {
            Model it = new Model();
            it.calendar.post(1, 0.0);
            it.calendar.post(5, 1.5);
            it.calendar.post(5, 1, -2.25);
            it.calendar.postEvery(4, 3, 0, 1e100);
            it.calendar.pop();
            it.line.insert(42, 0);
            it.line.insert(-7, 1);
            it.desk.request((short)0x1234, 0);
            it.desk.request((short)-3, 0);
            return it;
        }

        byte[] save() throws IOException {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            calendar.save(out);
            line.save(out);
            desk.save(out);
            return out.toByteArray();
        }
    }

    private static byte[] stored(String language) throws IOException {
        Path traces = Path.of(System.getProperty("traces", "../../tests/data/desmoj"));
        return Files.readAllBytes(traces.resolveSibling("saved/items/" + language + "-1.nextev"));
    }

    @Test
    void whatEachLanguageSavedLoads() throws IOException {
        for (String language : List.of("rust", "cpp", "java")) {
            InputStream in = new ByteArrayInputStream(stored(language));
            Model it = new Model();
            it.calendar.load(in, Double.class);
            it.line.load(in, Integer.class);
            it.desk.load(in, Short.class);
            assertEquals(-1, in.read());
            assertEquals(List.of(-7, 42), it.line.entities());
            assertEquals(List.of((short)0x1234, (short)-3), it.desk.entities());
            for (double value : new double[] {1e100, -2.25, 1.5, 1e100})
                assertEquals(value, it.calendar.pop());
            assertEquals(7, it.calendar.now());
        }
    }

    @Test
    void theSameCallsStillWriteTheSameBytes() throws IOException {
        assertArrayEquals(stored("java"), Model.started().save());
    }

    @Test
    void itemsHaveASizeButNoType() throws IOException {
        ValueCalendar<Number> calendar = new ValueCalendar<>();
        calendar.post(1, Integer.valueOf(42));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        calendar.save(out);
        byte[] saved = out.toByteArray();
        for (Class<? extends Number> other : List.of(Short.class, Long.class))
            assertThrows(IOException.class,
                         () -> calendar.load(new ByteArrayInputStream(saved), other));
        calendar.load(new ByteArrayInputStream(saved), Float.class);
        assertEquals(Float.intBitsToFloat(42), calendar.pop());
    }
}
