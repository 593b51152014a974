package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.io.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.function.Consumer;
import nextev.experiment.RandomStream;
import org.junit.jupiter.api.Test;

class RandomStreamTest {
    static final Path DATA = Path.of(System.getProperty("traces", "../../tests/data/desmoj"))
                                     .toAbsolutePath()
                                     .getParent();

    static long draw(RandomStream it, String name, double a, double b, double c) {
        return switch (name) {
            case "bits" -> it.bits();
            case "poisson" -> it.poisson(a);
            case "below" -> it.below((long)a);
            case "choice" -> it.choice(a, b, c);
            default -> Double.doubleToLongBits(drawReal(it, name, a, b, c));
        };
    }

    static double drawReal(RandomStream it, String name, double a, double b, double c) {
        if (name.equals("uniform")) return it.uniform(a, b);
        if (name.equals("exponential")) return it.exponential(a);
        if (name.equals("normal")) return it.normal(a, b);
        if (name.equals("lognormal")) return it.lognormal(a, b);
        if (name.equals("gamma")) return it.gamma(a, b);
        if (name.equals("weibull")) return it.weibull(a, b);
        if (name.equals("beta")) return it.beta(a, b);
        return it.triangular(a, b, c);
    }

    /** tests/c/random.c describes the file. */
    @Test
    void theValuesAreThoseThatWerePromised() throws IOException {
        List<String> lines = Files.readAllLines(DATA.resolveSibling("c/random.txt"));
        assertTrue(lines.size() >= 18);
        for (String line : lines) {
                    String[] words = line.split(" ");
                    double[] p =
                            Arrays.stream(words, 1, 4).mapToDouble(Double::parseDouble).toArray();
                    try (RandomStream it = new RandomStream(1, 2, "gaps")) {
                        long hash = 0;
                        for (int i = 0; i < 100_000; i++) {
                            long value = draw(it, words[0], p[0], p[1], p[2]);
                            if (i < 3)
                                assertEquals(Long.parseUnsignedLong(words[4 + i], 16), value, line);
                            hash = Long.rotateLeft(hash, 5) + value;
                        }
                        assertEquals(Long.parseUnsignedLong(words[7], 16), hash, line);
                    }
                }
            }

            @Test
            void aNameIsTheChecksumOfItsUtf8() {
                // Its top bit is set.
                assertEquals(new RandomStream(0, 0, 0xCBF43926L).bits(),
                             new RandomStream(0, 0, "123456789").nextLong());
                assertEquals(new RandomStream(0, 0, 0x0E048D3EL).bits(),
                             new RandomStream(0, 0, "\u00e9").bits());
            }

            @Test
            void aRefusalLeavesTheStreamAsItWas() {
                RandomStream stream = new RandomStream(0, 0, 0);
                List<Consumer<RandomStream>> mistakes = new ArrayList<>();
                for (String name :
                     "uniform exponential normal lognormal gamma weibull beta".split(" "))
                    mistakes.add(it -> drawReal(it, name, Double.NaN, 1, 0));
                mistakes.add(it -> it.triangular(0, 2, 1));
                mistakes.add(it -> it.poisson(-1));
                mistakes.add(it -> it.below(0));
                mistakes.add(it -> it.choice());
                for (Consumer<RandomStream> mistake : mistakes)
                    assertThrows(IllegalArgumentException.class, () -> mistake.accept(stream));
                assertEquals(new RandomStream(0, 0, 0).bits(), stream.bits());
                assertTrue(stream.doubles(100).allMatch(it -> it >= 0 && it < 1));
                stream.close();
                assertThrows(IllegalStateException.class, stream::bits);
            }

            @Test
            void aStoredStreamGoesOnAsItDid() throws IOException {
                byte[] stored = Files.readAllBytes(DATA.resolve("saved/random-1.nextev"));
                RandomStream original = new RandomStream(1, 2, "gaps");
                ByteArrayOutputStream saved = new ByteArrayOutputStream();
                original.save(saved);
                assertArrayEquals(stored, saved.toByteArray());
                RandomStream copy = new RandomStream(0, 0, 0);
                copy.load(new ByteArrayInputStream(stored));
                assertThrows(IOException.class,
                             () -> copy.load(new ByteArrayInputStream(stored, 0, 55)));
                assertEquals(original.bits(), copy.bits());
            }
    }
