package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.io.*;
import java.util.*;
import nextev.study.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Objects that are in several places when a model is saved. */
class SharingTest {
    private static final String OUT_OF_STEP = "not being read as they were written";

    private record Customer(int id) {}

    private record Departure(Customer who) {}

    private static final class Link { Link next; }

    /** Two customers are served, and so are in the calendar too. The rest wait, and are listed. */
    private static final class Shop {
        final ValueCalendar<Departure> calendar = new ValueCalendar<>();
        final Resource<Customer> clerks = new Resource<>(calendar, 2, Discipline.FIFO);
        final WaitingLine<Customer> listed = new WaitingLine<>(calendar, Discipline.FIFO);

        Shop(int... ids) {
            for (int id : ids) {
                Customer it = new Customer(id);
                if (clerks.request(it, 0) == Resource.Admission.GRANTED)
                    calendar.postIn(5, new Departure(it));
                else
                    listed.insert(it, 0);
            }
        }

        byte[][] save(ItemWriter<Customer> writer) throws IOException {
            return new byte[][] {
                    bytes(out -> calendar.save(out, (to, it) -> writer.write(to, it.who()))),
                    bytes(out -> clerks.save(out, writer)), bytes(out -> listed.save(out, writer))};
        }

        void loadCalendar(byte[][] saved, ItemReader<Customer> reader) throws IOException {
            calendar.load(stream(saved[0]), in -> new Departure(reader.read(in)));
        }

        void load(byte[][] saved, ItemReader<Customer> reader) throws IOException {
            loadCalendar(saved, reader);
            clerks.load(stream(saved[1]), reader);
            listed.load(stream(saved[2]), reader);
        }

        List<Integer> serveAll() {
            List<Integer> served = new ArrayList<>();
            for (Departure done; (done = calendar.pop()) != null;) {
                assertFalse(Double.isNaN(clerks.release(done.who())));
                served.add(done.who().id());
                for (Resource.Served<Customer> next; (next = clerks.serveNext()) != null;) {
                    assertSame(listed.popFirst(), next.entity());
                    calendar.postIn(5, new Departure(next.entity()));
                }
            }
            return served;
        }
    }

    private interface Saving {
        void to(OutputStream out) throws IOException;
    }

    private static byte[] bytes(Saving saving) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        saving.to(out);
        return out.toByteArray();
    }

    private static DataInputStream stream(byte[] bytes) {
        return new DataInputStream(new ByteArrayInputStream(bytes));
    }

    private static DataOutput nowhere() {
        return new DataOutputStream(OutputStream.nullOutputStream());
    }

    private static ItemWriter<Customer> writer() {
        return ItemWriter.sharing((out, it) -> out.writeInt(it.id()));
    }

    private static ItemReader<Customer> reader() {
        return ItemReader.sharing(in -> new Customer(in.readInt()));
    }

    private static void assertRefused(String why, Executable call) {
        String message = assertThrows(IOException.class, call).getMessage();
        assertTrue(message.contains(why), message);
    }

    @Test
    void aLoadedModelServesEveryoneThoughSomeAreEqual() throws IOException {
        Shop shop = new Shop();
        shop.load(new Shop(1, 1, 2, 3, 2).save(writer()), reader());
        assertEquals(List.of(1, 1, 2, 3, 2), shop.serveAll());
    }

    @Test
    void theBytesAreThoseOfTheFormat() throws IOException {
        Customer first = new Customer(7);
        ItemWriter<Customer> writer = writer();
        byte[] written = bytes(out -> {
            for (Customer it : List.of(first, new Customer(7), first))
                writer.write(new DataOutputStream(out), it);
        });
        String expected =
                "01 00000007 00000000 bf4a20bf 01 00000007 01000000 bf4a20bf 00 00000000 bf4a20bf";
        assertEquals(expected.replace(" ", ""), HexFormat.of().formatHex(written));

        ItemReader<Customer> reader = reader();
        DataInput in = stream(written);
        Customer read = reader.read(in);
        assertEquals(first, read);
        assertNotSame(read, reader.read(in));
        assertSame(read, reader.read(in));
    }

    private static final class Links {
        final ItemWriter<Link> writer = ItemWriter.sharing(this::write);
        final ItemReader<Link> reader = ItemReader.sharing(this::read);

        private void write(DataOutput out, Link it) throws IOException {
            out.writeBoolean(it.next != null);
            if (it.next != null) writer.write(out, it.next);
        }

        private Link read(DataInput in) throws IOException {
            Link it = new Link();
            if (in.readBoolean()) it.next = reader.read(in);
            return it;
        }
    }

    @Test
    void itemsMayReferToItemsButNotInACycle() throws IOException {
        Link first = new Link();
        Link second = new Link();
        Link end = new Link();
        first.next = end;
        second.next = end;
        WaitingLine<Link> line = new WaitingLine<>(new Calendar(), Discipline.FIFO);
        for (Link it : List.of(first, end, second)) line.insert(it, 0);
        byte[] saved = bytes(out -> line.save(out, new Links().writer));
        end.next = first;
        assertRefused("cycle", () -> bytes(out -> line.save(out, new Links().writer)));

        line.load(stream(saved), new Links().reader);
        List<Link> loaded = line.entities();
        assertSame(loaded.get(1), loaded.get(0).next);
        assertSame(loaded.get(1), loaded.get(2).next);
        assertNull(loaded.get(1).next);
    }

    @Test
    void loadsOutOfStepAreRefusedAndChangeNothing() throws IOException {
        byte[][] saved = new Shop(1, 2, 3).save(writer());
        byte[][] other = new Shop(4, 5).save(writer());
        Shop shop = new Shop();
        assertRefused(OUT_OF_STEP, () -> shop.clerks.load(stream(saved[1]), reader()));
        ItemReader<Customer> reader = reader();
        shop.loadCalendar(saved, reader);
        assertRefused(OUT_OF_STEP, () -> shop.listed.load(stream(saved[2]), reader));
        assertRefused(OUT_OF_STEP, () -> shop.clerks.load(stream(other[1]), reader));
        assertRefused(OUT_OF_STEP, () -> shop.loadCalendar(saved, reader));
        assertRefused(OUT_OF_STEP, () -> shop.loadCalendar(other, reader));
        byte[][] plain = new Shop(1).save((out, it) -> out.writeBytes("plain"));
        assertRefused("not saved by a sharing writer", () -> shop.loadCalendar(plain, reader()));

        shop.clerks.load(stream(saved[1]), reader);
        shop.listed.load(stream(saved[2]), reader);
        assertEquals(List.of(1, 2, 3), shop.serveAll());
    }

    @Test
    void aWriterServesOneCheckpoint() throws IOException {
        Shop shop = new Shop(1, 2, 3);
        ItemWriter<Customer> writer = writer();
        shop.save(writer);
        assertRefused("new one for each checkpoint", () -> shop.save(writer));

        // The items were written, and then lost with the stream.
        ItemWriter<Customer> unlucky = writer();
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        assertRefused("closed", () -> shop.clerks.save(closed, unlucky));
        assertRefused("new one for each", () -> bytes(out -> shop.clerks.save(out, unlucky)));
    }

    @Test
    void aWriterThatHasFailedWritesNoMore() {
        Shop shop = new Shop(1, 2, 3);
        ItemWriter<Customer> writer = ItemWriter.sharing((out, it) -> {
            if (it.id() == 2) throw new IllegalStateException();
        });
        assertThrows(IllegalStateException.class, () -> shop.save(writer));
        assertRefused("failed before", () -> writer.write(nowhere(), new Customer(3)));
        assertThrows(NullPointerException.class, () -> writer().write(nowhere(), null));
    }

    @Test
    void aFailedLoadStartsAgainWithANewReader() throws IOException {
        byte[][] saved = new Shop(1, 2, 3).save(writer());
        Shop shop = new Shop(9);
        ItemReader<Customer> reader = ItemReader.sharing(in -> {
            int id = in.readInt();
            if (id == 2) throw new IOException("no such customer");
            return new Customer(id);
        });
        assertRefused("no such customer", () -> shop.load(saved, reader));
        assertRefused(OUT_OF_STEP, () -> shop.load(saved, reader));
        assertRefused(OUT_OF_STEP, () -> shop.clerks.load(stream(saved[1]), reader));
        assertThrows(NullPointerException.class,
                     () -> shop.load(saved, ItemReader.sharing(in -> null)));
        assertEquals(List.of(9), shop.serveAll());
        shop.load(saved, reader());
        assertEquals(List.of(1, 2, 3), shop.serveAll());
    }
}
