package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays the traces that tests/data/desmoj describes. */
class DesmoJTest {
    private static final class Customer extends Entity {
        final String name;

        Customer(String name) {
            this.name = name;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private final Map<String, Customer> customers = new HashMap<>();
    private QueueList<Customer> list;

    private Customer named(String name) {
        return customers.computeIfAbsent(name, Customer::new);
    }

    private boolean insert(String[] words) {
        Customer it = named(words[2]);
        it.setQueueingPriority(Integer.parseInt(words[3]));
        if (list.contains(it)) {
            assertThrows(IllegalArgumentException.class, () -> list.insert(it));
            return words[1].equals("ins");
        }
        if (words[1].equals("ins")) return list.insert(it);
        return words[1].equals("bef") ? list.insertBefore(it, named(words[4]))
                                      : list.insertAfter(it, named(words[4]));
    }

    private Long waited(Customer it) {
        double time = list.waited(it);
        return Double.isNaN(time) ? null : (long)time;
    }

    private Object apply(String[] words) {
        Customer it = named(words[2]);
        switch (words[1]) {
        case "ins":
        case "bef":
        case "aft":
            return insert(words);
        case "rm":
            return list.remove(it);
        case "rmi":
            return list.remove(Integer.parseInt(words[2]));
        case "rmf":
            return list.removeFirst();
        case "rml":
            return list.removeLast();
        case "first":
            return list.first();
        case "last":
            return list.last();
        case "at":
            return list.get(Integer.parseInt(words[2]));
        case "pred":
            return list.pred(it);
        case "succ":
            return list.succ(it);
        case "has":
            return list.contains(it);
        case "idx":
            return list.get(it);
        case "wait":
            return waited(it);
        case "clear":
            list.clear();
            return ".";
        case "reset":
            list.getQueueBased().reset();
            return ".";
        default:
            return ".";
        }
    }

    private void compareStatistics(String line, boolean reference) {
        QueueBased it = list.getQueueBased();
        Map<String, Number> ours =
                reference ? Map.of("minAt", it.minLengthAt(), "avgLen", it.averageLength(), "sdLen",
                                   it.stdDevLength(), "avgWait", it.averageWaitTime(), "sdWait",
                                   it.stdDevWaitTime())
                          : Map.of("reset", it.resetAt(), "len", it.length(), "min", it.minLength(),
                                   "max", it.maxLength(), "maxAt", it.maxLengthAt(), "obs",
                                   it.getObservations(), "zeros", it.zeroWaits(), "refused",
                                   it.getRefused(), "maxWait", it.maxWaitTime(), "maxWaitAt",
                                   it.maxWaitTimeAt());
        ours.forEach((key, value) -> {
            String text = line.split(" " + key + "=")[1].split(" ")[0];
            if (text.equals("-"))
                assertEquals(Double.NaN, value, line);
            else
                assertEquals(Double.parseDouble(text), value.doubleValue(),
                             reference ? 1e-9 * Double.parseDouble(text) : 0, line);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"tiny_fifo", "tiny_lifo", "random_fifo", "random_lifo_capped"})
    void replays(String name) throws IOException {
        List<String> lines = Files.readAllLines(
                Path.of(System.getProperty("traces", "../../tests/data/desmoj"), name + ".trace"));
        String[] heading = lines.get(0).split("[ =]");
        list = heading[1].equals("FIFO") ? new QueueListFifo<>() : new QueueListLifo<>();
        assertEquals(heading[1], list.getAbbreviation());
        list.setCapacity(Integer.parseInt(heading[3]));
        try (Calendar calendar = new Calendar()) {
            list.setQueueBased(new QueueBased(name, calendar));
            for (String line : lines.subList(1, lines.size())) {
                String[] words = line.split(" ");
                calendar.advanceTo(Long.parseLong(words[0]));
                if (words[1].matches("stats|ref")) {
                    compareStatistics(line, words[1].equals("ref"));
                    continue;
                }
                Object answer = apply(words);
                String text = answer instanceof Boolean yes ? (yes ? "1" : "0")
                                                            : Objects.toString(answer, "-");
                if (line.contains("|")) text += " | " + list.toString().replaceAll("[\\[\\],]", "");
                assertEquals(line.split("= ")[1].strip(), text.strip(), line);
            }
        }
        list.close();
    }
}
