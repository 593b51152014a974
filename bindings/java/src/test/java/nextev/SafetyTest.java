package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.Consumer;
import java.util.function.Supplier;
import nextev.study.*;
import org.junit.jupiter.api.Test;

/** Misuse gives an exception or is harmless. A failure here may well be a crash of the JVM. */
class SafetyTest {
    private static final List<Supplier<NativeObject>> KINDS = List.of(
            Calendar::new, ValueCalendar::new, EventQueue::new, QueueListRandom::new, Tally::new,
            ()
                    -> new WaitingLine<>(Clock.F64, Discipline.LIFO),
            ()
                    -> new Level(new Calendar(), 0),
            () -> new Resource<>(new Calendar(), 1, Discipline.FIFO));

    /** Calls every public method with nulls and this number; returns those that did not throw. */
    private static Set<String> callAll(Object target, int number) throws IllegalAccessException {
        Set<String> returned = new TreeSet<>();
        Map<Class<?>, Object> values = Map.of(int.class, number, long.class, number, double.class,
                                              number, boolean.class, true, Object.class, number);
        for (Method method : target.getClass().getMethods()) {
            if (!method.getDeclaringClass().getName().startsWith("nextev.") ||
                Modifier.isStatic(method.getModifiers()) || method.getName().equals("close"))
                continue;
            try {
                // Or a series would keep it running for ever.
                if (method.getName().equals("run") && !target.toString().endsWith("[closed]"))
                    ((Calendar)target).interrupt();
                method.invoke(target,
                              Arrays.stream(method.getParameterTypes()).map(values::get).toArray());
                returned.add(method.getName());
            } catch (InvocationTargetException thrown) {
                assertInstanceOf(RuntimeException.class, thrown.getCause());
            }
        }
        return returned;
    }

    @Test
    void anyArgumentsAreSafeAndAClosedObjectRefusesThem() throws IllegalAccessException {
        for (Supplier<NativeObject> kind : KINDS) {
            NativeObject it = kind.get();
            for (int number : new int[] {0, 7, -1, Integer.MIN_VALUE})
                assertTrue(callAll(it, number).size() > 5);
            it.close();
            it.close();
            Set<String> answered = callAll(it, 1);
            answered.removeAll(Set.of("getClock", "getQueueBased", "updatePriority", "release",
                                      "toString", "discipline", "getAbbreviation", "setWakeUp"));
            assertTrue(it.toString().endsWith("[closed]"));
            assertEquals(Set.of(), answered);
        }
        Calendar calendar = new Calendar();
        EventToken token = calendar.postEvent(null, null, 1);
        calendar.close();
        assertEquals(Set.of("equals", "hashCode", "toString"), callAll(token, 1));
    }

    @Test
    void aCallbackCannotCloseOrRunItsCalendar() {
        try (Calendar calendar = new Calendar()) {
            for (CalendarCallback misuse :
                 List.<CalendarCallback>of(calendar::close, calendar::reset, calendar::run,
                                           calendar::processNextEvent, calendar::popNextEvent,
                                           () -> calendar.advanceTo(0))) {
                calendar.postEvent(misuse, null, 0);
                EventToken other = calendar.postEvent(null, misuse, 0);
                assertThrows(IllegalStateException.class, calendar::run);
                assertEquals(1, calendar.size());
                assertThrows(IllegalStateException.class, other::cancel);
                assertEquals(0, calendar.size());
            }
        }
    }

    @Test
    void aTokenActsOnItsOwnCalendar() {
        try (Calendar one = new Calendar(); Calendar two = new Calendar()) {
            EventToken first = one.postEvent(null, null, 1), second = two.postEvent(null, null, 1);
            assertNotEquals(first, second);
            assertTrue(first.cancel());
            assertTrue(second.isPending());
        }
    }

    @Test
    void anExceptionReachesTheCallerAndLosesNoEvent() {
        try (Calendar calendar = new Calendar()) {
            Error error = new StackOverflowError();
            List<Long> ran = new ArrayList<>();
            calendar.postEvent(() -> { throw error; }, null, 1);
            for (long time = 2; time <= 3; time++)
                calendar.postEvent(() -> ran.add(calendar.now()), null, time);
            assertSame(error, assertThrows(Error.class, calendar::run));
            calendar.setTrace((action, event) -> { throw error; });
            assertSame(error, assertThrows(Error.class, calendar::run));
            calendar.setTrace(null);
            calendar.run();
            assertEquals(List.of(2L, 3L), ran);
        }
    }

    private static void assertCollected(WeakReference<?> reference) {
        for (int i = 0; i < 20 && reference.get() != null; i++) System.gc();
        assertNull(reference.get());
    }

    @Test
    void whatRanOrWasCancelledIsCollectable() {
        try (Calendar calendar = new Calendar()) {
            for (Consumer<EventToken> end : List.<Consumer<EventToken>>of(
                         EventToken::cancel,
                         it
                         -> calendar.run(),
                         it -> calendar.popNextEvent(), it -> calendar.reset())) {
                CalendarCallback callback = new Object()::hashCode;
                WeakReference<?> reference = new WeakReference<>(callback);
                EventToken token = calendar.postEvent(callback, callback, 0);
                callback = null;
                end.accept(token);
                assertCollected(reference);
                assertFalse(token.isPending());
            }
        }
    }

    @Test
    void theCleanerMayFreeACalendarAndItsListsInAnyOrder() {
        for (int round = 0; round < 20; round++) {
            WeakReference<Calendar> reference = null;
            for (int i = 0; i < 200; i++) {
                Calendar calendar = new Calendar();
                QueueListFifo<Entity> list = new QueueListFifo<>();
                list.setQueueBased(new QueueBased("line", calendar));
                calendar.postEvent(() -> list.insert(new Entity()), null, 1);
                reference = new WeakReference<>(calendar);
            }
            assertCollected(reference);
        }
    }
}
