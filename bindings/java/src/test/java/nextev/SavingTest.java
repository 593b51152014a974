package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.io.*;
import java.util.*;
import nextev.study.*;
import org.junit.jupiter.api.Test;

class SavingTest {
    /** A model with one of everything, in one stream. */
    private static final class Shop {
        final ValueCalendar<String> calendar = new ValueCalendar<>(Clock.F64);
        final WaitingLine<String> line = new WaitingLine<>(calendar, Discipline.RANDOM);
        final Resource<Long> desk = new Resource<>(calendar, 3, Discipline.FIFO);
        final Level stock = new Level(calendar, 0);
        final Tally stays = new Tally();

        void step() {
            String value = calendar.pop();
            long number = stock.stats().count();
            stock.add(value.length());
            if (!value.equals("series")) calendar.postIn(number % 4 * 0.3, value + "x");
            line.insert("customer " + number, 0);
            desk.requestUnits(number, 1 + (int)number % 2, number % 3);
            if (number % 3 > 0) line.popFirst();
            stays.add(desk.release(desk.nextVictim().entity()));
            while (desk.serveNext() != null) continue;
        }

        byte[] save() throws IOException {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            calendar.save(out, DataOutput::writeUTF);
            line.save(out, DataOutput::writeUTF);
            desk.save(out);
            stock.save(out);
            stays.save(out);
            return out.toByteArray();
        }

        Shop load(byte[] bytes) throws IOException {
            InputStream in = new ByteArrayInputStream(bytes);
            calendar.load(in, DataInput::readUTF);
            line.load(in, DataInput::readUTF);
            desk.load(in, Long.class);
            stock.load(in);
            stays.load(in);
            return this;
        }

        List<Object> summary() {
            return List.of(calendar.events(9), calendar.nowDouble(), calendar.activeSize(),
                           calendar.fingerprint(), line.entities(), line.stats(), desk.entities(),
                           desk.serverStats(), stock.stats(), stays.stats());
        }

        static Shop started(int steps) {
            Shop shop = new Shop();
            shop.calendar.setFingerprint(true);
            shop.calendar.setPassive(shop.calendar.postEvery(0, 0.7, 0, "series"), true);
            shop.calendar.post(1, "0");
            while (steps-- > 0) shop.step();
            return shop;
        }
    }

    @Test
    void aLoadedModelGoesOnAsTheUnbrokenOne() throws IOException {
        Shop unbroken = Shop.started(0), broken = Shop.started(0);
        for (int round = 0; round < 200; round++) {
            byte[] saved = broken.save();
            broken.step();
            broken = (round % 2 == 0 ? broken : new Shop()).load(saved);
            broken.step();
            unbroken.step();
            assertEquals(unbroken.summary(), broken.summary());
        }
    }

    @Test
    void badBytesChangeNothing() throws IOException {
        Shop shop = Shop.started(4);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        shop.calendar.save(out, DataOutput::writeUTF);
        byte[] good = out.toByteArray();
        shop.step();
        List<Object> before = shop.summary();
        for (int at = 0; at < good.length; at++) {
            byte[] altered = good.clone(), cut = Arrays.copyOf(good, at);
            altered[at] ^= 4;
            assertThrows(IOException.class, () -> shop.load(altered));
            assertTrue(assertThrows(IOException.class, () -> shop.load(cut))
                               .getMessage()
                               .contains("cut short"));
        }
        assertThrows(IOException.class, () -> shop.stays.load(new ByteArrayInputStream(good)));
        assertThrows(
                IOException.class,
                () -> shop.calendar.load(new ByteArrayInputStream(good), in -> "reads nothing"));
        assertThrows(IllegalArgumentException.class, () -> shop.calendar.save(out));
        assertTrue(assertThrows(IOException.class,
                                ()
                                        -> new ValueCalendar<String>().load(
                                                new ByteArrayInputStream(good), DataInput::readUTF))
                           .getMessage()
                           .contains("clock"));
        assertEquals(before, shop.summary());

        out.reset();
        shop.stock.save(out);
        assertTrue(assertThrows(
                           IOException.class,
                           () -> new Shop().stock.load(new ByteArrayInputStream(out.toByteArray())))
                           .getMessage()
                           .contains("calendar first"));
    }

    @Test
    void aTallyFromElsewhereMerges() throws IOException {
        try (Tally here = new Tally(); Tally there = new Tally()) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            there.add(100);
            there.save(out);
            there.merge(there);
            assertEquals(2, there.stats().count());
            there.load(new ByteArrayInputStream(out.toByteArray()));
            for (int i = 0; i < 64; i++) here.add(0);
            here.merge(there);
            assertEquals(1.54, here.stats().mean(), 0.005);
            assertEquals(3.07, here.independentHalfWidth(0.95), 0.005);
            assertTrue(Double.isNaN(here.halfWidth(0.95)) && Double.isNaN(here.batchCorrelation()));
        }
    }
}
