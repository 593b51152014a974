package nextev;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import nextev.internal.Native;
import nextev.internal.Numbers;
import nextev.internal.Saved;
import nextev.internal.Slots;
import nextev.internal.Status;

/**
 * What needs all of a calendar's values at once: searching, saving and loading. It works on a copy,
 * since the user's code may not run while the handle is held.
 */
final class Values<T> {
    /** By slot. A free slot has the token 0. */
    private record Copy(long[] tokens, Object[] values, int count, byte[] state) {}

    private final Pending<?> pending;

    Values(Pending<?> pending) {
        this.pending = pending;
    }

    /** The token of the first to run that matches, or 0. */
    long first(Predicate<? super T> matches) {
        // The soonest first, for as long as that is cheap beside a look at them all.
        for (int reach = 1; reach <= Math.max(1, pending.slots.size() / 32); reach *= 8) {
            for (long token : pending.tokens(reach)) {
                Object value =
                        pending.handle.call(held -> pending.slots.first(Native.get(held, token)));
                if (value != null && matches.test(cast(value))) return token;
            }
        }
        long[] all = all(matches);
        return all.length == 0 ? 0 : all[0];
    }

    /** The tokens of those that match, in running order. */
    long[] all(Predicate<? super T> matches) {
        Copy copy = copy(false);
        LongStream.Builder found = LongStream.builder();
        for (int slot = 0; slot < copy.tokens.length; slot++)
            if (copy.tokens[slot] != 0 && matches.test(cast(copy.values[slot])))
                found.add(copy.tokens[slot]);
        return pending.handle.call(held -> {
            long[] tokens = found.build().filter(token -> Native.get(held, token) >= 0).toArray();
            Status.check(Native.sortTokens(held, tokens));
            return tokens;
        });
    }

    void save(OutputStream out, ItemWriter<? super T> writer) throws IOException {
        Copy copy = copy(true);
        Saved.write(out, pending.handle, copy.state, copy.count, items -> {
            for (int slot = 0; slot < copy.tokens.length; slot++) {
                if (copy.tokens[slot] == 0) continue;
                Numbers.write(items, copy.tokens[slot]);
                writer.write(items, cast(copy.values[slot]));
            }
        });
    }

    void load(InputStream in, ItemReader<? extends T> reader, Runnable requireIdle)
            throws IOException {
        byte[] state = Saved.readState(in);
        Saved.checkState(pending.handle.call(held -> Native.load(held, state, null)));
        Slots<Object> slots = new Slots<>();
        LongStream.Builder read = LongStream.builder();
        Saved.readItems(in, state, items -> {
            read.add(Numbers.read(items, Long.class));
            slots.add(Saved.notNull(reader.read(items)), null);
        });
        long[] tokens = read.build().toArray();
        Saved.check(pending.handle.call(held -> {
            requireIdle.run();
            int status = Native.load(held, state, tokens);
            if (status != Status.OK) return status;
            pending.slots.replaceWith(slots);
            pending.now = Saved.time(state);
            pending.hasPassive = Native.activeSize(held) < tokens.length;
            return status;
        }));
    }

    private Copy copy(boolean withState) {
        return pending.handle.call(held -> {
            Object[] values = pending.slots.firsts();
            long[] tokens = new long[values.length];
            Status.check(Native.tokensBySlot(held, tokens));
            return new Copy(tokens, values, pending.slots.size(),
                            withState ? Native.save(held) : null);
        });
    }

    @SuppressWarnings("unchecked")
    private T cast(Object value) {
        return (T)value;
    }
}
