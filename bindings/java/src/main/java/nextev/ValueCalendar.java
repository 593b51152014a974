package nextev;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import java.util.function.Predicate;
import nextev.Pending.Where;
import nextev.internal.Native;
import nextev.internal.Numbers;

/**
 * A calendar of values, for a simulator with its own loop and its own type of event. Posting and
 * popping allocate nothing. A token is never 0, and never names a later event of its calendar.
 *
 * @param <T> the values, none of which is null
 */
public final class ValueCalendar<T> extends BasicCalendar<ValueCalendar.Entry<T>> {
    /**
     * A copy of what the calendar knows of an event.
     *
     * @param <T> the calendar's type of value
     * @param token what posting it returned
     * @param time when it runs
     * @param priority among events of one time, the higher runs first
     * @param value what was posted
     */
    public record Entry<T>(long token, PointInTime time, long priority, T value) {}

    private final Values<T> values = new Values<>(pending);

    /** An empty calendar of ticks, at time 0. */
    public ValueCalendar() {
        this(Clock.TICKS);
    }

    /**
     * An empty calendar, at time 0.
     *
     * @param clock the kind of time
     */
    public ValueCalendar(Clock clock) {
        super(clock,
              (events, token, time, priority, value,
               cancel) -> new Entry<>(token, time, priority, cast(value)));
    }

    /**
     * Posts a value behind those of the same time and priority.
     *
     * @param time the time
     * @param priority the higher goes first
     * @param value what to post
     * @return the event's token
     */
    public long post(long time, long priority, T value) {
        return add(Where.AT, pending.bits(time), 0, priority, value);
    }

    /**
     * The same, with priority 0.
     *
     * @param time the time
     * @param value what to post
     * @return the event's token
     */
    public long post(long time, T value) {
        return post(time, 0, value);
    }

    /**
     * Posts a value behind those of the same time and priority.
     *
     * @param time the time
     * @param priority the higher goes first
     * @param value what to post
     * @return the event's token
     */
    public long post(double time, long priority, T value) {
        return add(Where.AT, pending.bits(time), 0, priority, value);
    }

    /**
     * The same, with priority 0.
     *
     * @param time the time
     * @param value what to post
     * @return the event's token
     */
    public long post(double time, T value) {
        return post(time, 0, value);
    }

    /**
     * Posts a value some time from now.
     *
     * @param delay how long, which is not negative
     * @param priority the higher goes first
     * @param value what to post
     * @return the event's token
     */
    public long postIn(long delay, long priority, T value) {
        return add(Where.IN, pending.bits(delay), 0, priority, value);
    }

    /**
     * The same, with priority 0.
     *
     * @param delay how long, which is not negative
     * @param value what to post
     * @return the event's token
     */
    public long postIn(long delay, T value) {
        return postIn(delay, 0, value);
    }

    /**
     * Posts a value some time from now.
     *
     * @param delay how long, which is not negative
     * @param priority the higher goes first
     * @param value what to post
     * @return the event's token
     */
    public long postIn(double delay, long priority, T value) {
        return add(Where.IN, pending.bits(delay), 0, priority, value);
    }

    /**
     * The same, with priority 0.
     *
     * @param delay how long, which is not negative
     * @param value what to post
     * @return the event's token
     */
    public long postIn(double delay, T value) {
        return postIn(delay, 0, value);
    }

    /**
     * Posts a value ahead of those of the same time and priority.
     *
     * @param time the time
     * @param priority the higher goes first
     * @param value what to post
     * @return the event's token
     */
    public long postAhead(long time, long priority, T value) {
        return add(Where.AHEAD, pending.bits(time), 0, priority, value);
    }

    /**
     * Posts a value ahead of those of the same time and priority.
     *
     * @param time the time
     * @param priority the higher goes first
     * @param value what to post
     * @return the event's token
     */
    public long postAhead(double time, long priority, T value) {
        return add(Where.AHEAD, pending.bits(time), 0, priority, value);
    }

    /**
     * Posts a series at {@code first + k * period}, for k = 0, 1, 2 and so on. It stays pending, as
     * one event with one token, until it is cancelled. After a reschedule it counts from the new
     * time.
     *
     * @param first the first time
     * @param period the time between two, which is above 0
     * @param priority the higher goes first
     * @param value what to post
     * @return the event's token
     */
    public long postEvery(long first, long period, long priority, T value) {
        return add(Where.EVERY, pending.bits(first), pending.bits(period), priority, value);
    }

    /**
     * The same, for real times.
     *
     * @param first the first time
     * @param period the time between two, which is above 0
     * @param priority the higher goes first
     * @param value what to post
     * @return the event's token
     */
    public long postEvery(double first, double period, long priority, T value) {
        return add(Where.EVERY, pending.bits(first), pending.bits(period), priority, value);
    }

    /**
     * Takes the next event, and moves the clock to it.
     *
     * @return its value, or null if there is none
     */
    public T pop() {
        return cast(timeline.popFirstObject(timeline.latest));
    }

    /**
     * As {@link #pop}, if it is due by a time. If not, the clock stays.
     *
     * @param time the time
     * @return its value, or null
     */
    public T popUntil(long time) {
        return cast(timeline.popFirstObject(pending.bits(time)));
    }

    /**
     * As {@link #popUntil(long)}.
     *
     * @param time the time
     * @return its value, or null
     */
    public T popUntil(double time) {
        return cast(timeline.popFirstObject(pending.bits(time)));
    }

    /** {@return the next value, or null; an earlier one may still be posted} */
    public T peek() {
        return cast(pending.handle.call(held -> pending.slots.first(Native.peek(held))));
    }

    /** {@return the next event, or null} */
    public Entry<T> peekEntry() {
        return pending.peek();
    }

    /**
     * {@return the event, or null if it is not pending}
     *
     * @param token what posting the event returned
     */
    public Entry<T> get(long token) {
        return pending.get(token);
    }

    /**
     * {@return whether the event has neither been taken nor cancelled}
     *
     * @param token what posting the event returned
     */
    public boolean isPending(long token) {
        return pending.isPending(token);
    }

    /**
     * {@return the event that will run first of those whose value equals this, or null}
     *
     * @param value what to look for
     */
    public Entry<T> find(T value) {
        return findIf(other -> other.equals(value));
    }

    /**
     * Finds an event by any test. It takes time in proportion to the number pending at most, and
     * much less for an event that runs soon.
     *
     * @param matches is asked about values in no promised order, and perhaps several times
     * @return the event that will run first of those whose value matches, or null
     */
    public Entry<T> findIf(Predicate<? super T> matches) {
        return get(values.first(Objects.requireNonNull(matches)));
    }

    /**
     * Removes an event.
     *
     * @param token what posting the event returned
     * @return its value, or null if it was not pending
     */
    public T cancel(long token) {
        return cast(pending.cancel(token, null));
    }

    /**
     * Cancels, in running order, the events whose value equals this.
     *
     * @param value what to look for
     * @return how many there were
     */
    public int cancelData(T value) {
        int count = 0;
        for (long token : values.all(other -> other.equals(value)))
            count += pending.cancel(token) ? 1 : 0;
        return count;
    }

    /**
     * Moves an event behind its equals at a time.
     *
     * @param token what posting the event returned
     * @param time the time
     * @return whether it was pending
     */
    public boolean reschedule(long token, long time) {
        return pending.reschedule(token, pending.bits(time));
    }

    /**
     * As {@link #reschedule(long, long)}.
     *
     * @param token what posting the event returned
     * @param time the time
     * @return whether it was pending
     */
    public boolean reschedule(long token, double time) {
        return pending.reschedule(token, pending.bits(time));
    }

    /**
     * Gives an event a new priority, behind its equals.
     *
     * @param token what posting the event returned
     * @param priority the higher goes first
     * @return whether it was pending
     */
    public boolean setPriority(long token, long priority) {
        return pending.setPriority(token, priority);
    }

    /**
     * Leaves an event out of {@link #activeSize}, as a monitor should be, or counts it again.
     *
     * @param token what posting the event returned
     * @param passive whether it is passive
     * @return whether it was pending
     */
    public boolean setPassive(long token, boolean passive) {
        return pending.setPassive(token, passive);
    }

    /**
     * Writes the time, the counts, the settings, and the pending events with their order, tokens
     * and values. It does not close or flush the stream, so another object may follow.
     *
     * @param out where to
     * @param writer writes one value; use {@link ItemWriter#sharing} if it is saved elsewhere too
     * @throws IOException if the stream or the writer throws it
     */
    public void save(OutputStream out, ItemWriter<? super T> writer) throws IOException {
        values.save(out, writer);
    }

    /**
     * As {@link #save(OutputStream, ItemWriter)}, where each value is a boxed number, all of one
     * class.
     *
     * @param out where to
     * @throws IOException if the stream throws it
     */
    public void save(OutputStream out) throws IOException {
        save(out, Numbers::write);
    }

    /**
     * Replaces the state with one that was saved. A token from before the save means what it meant
     * then, and any other may now name an unrelated event. Load the lines, resources and levels
     * that take their time from this calendar afterwards.
     *
     * @param in where from
     * @param reader reads one value
     * @throws IOException if the bytes are damaged, are not a calendar's, or are from another clock
     *         or a newer release, or if the stream or the reader throws it. Nothing has changed
     *         then.
     */
    public void load(InputStream in, ItemReader<? extends T> reader) throws IOException {
        values.load(in, reader, timeline::requireIdle);
    }

    /**
     * Loads what {@link #save(OutputStream)} wrote.
     *
     * @param in where from
     * @param type the class that the numbers had, such as {@code Integer.class}, which the bytes do
     *         not record
     * @throws IOException as {@link #load(InputStream, ItemReader)} does
     */
    public void load(InputStream in, Class<? extends T> type) throws IOException {
        load(in, (ItemReader<T>)items -> Numbers.read(items, type));
    }

    private long add(Where where, long time, long period, long priority, T value) {
        return pending.post(where, time, period, priority,
                            Objects.requireNonNull(value, "the value is null"), null);
    }

    @SuppressWarnings("unchecked")
    private static <T> T cast(Object value) {
        return (T)value;
    }
}
