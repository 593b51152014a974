package nextev;

import static org.junit.jupiter.api.Assertions.*;

import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Misuse gives an exception or is harmless. A failure here may well be a crash of the JVM. */
class SafetyTest {
    private static final List<Supplier<NativeObject>> KINDS =
            List.of(Calendar::new, EventQueue::new, QueueListRandom::new);

    /** Calls every public method with nulls and this number; returns those that did not throw. */
    private static Set<String> callAll(Object target, int number) throws IllegalAccessException {
        Set<String> returned = new TreeSet<>();
        Map<Class<?>, Object> values = Map.of(int.class, number, long.class, number, double.class,
                                              number, boolean.class, true);
        for (Method method : target.getClass().getMethods()) {
            if (method.getDeclaringClass().getPackage() != SafetyTest.class.getPackage() ||
                Modifier.isStatic(method.getModifiers()) || method.getName().equals("close"))
                continue;
            try {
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
                assertTrue(callAll(it, number).contains("size"));
            it.close();
            it.close();
            Set<String> answered = callAll(it, 1);
            answered.removeAll(Set.of("getClock", "getQueueBased", "updatePriority"));
            assertEquals(Set.of(), answered);
        }
        Calendar calendar = new Calendar();
        EventToken token = calendar.postEvent(null, null, 1);
        calendar.close();
        assertEquals(Set.of("equals", "hashCode"), callAll(token, 1));
    }

    @Test
    void aCallbackCannotCloseOrRunItsCalendar() {
        try (Calendar calendar = new Calendar()) {
            for (CalendarCallback misuse :
                 List.<CalendarCallback>of(calendar::close, calendar::release, calendar::reset,
                                           calendar::run, calendar::processNextEvent,
                                           calendar::popNextEvent, () -> calendar.advanceTo(0))) {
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

    @Test
    void anotherThreadNeedsAHandOver() throws Exception {
        ExecutorService other = Executors.newSingleThreadExecutor();
        try (Calendar calendar = new Calendar()) {
            for (Runnable use :
                 List.<Runnable>of(calendar::size, calendar::close, calendar::release)) {
                assertInstanceOf(
                        IllegalStateException.class,
                        assertThrows(ExecutionException.class, other.submit(use)::get).getCause());
            }
            calendar.release();
            other.submit(() -> calendar.postEvent(null, null, 1)).get();
            assertThrows(IllegalStateException.class, calendar::size);
            other.submit(calendar::release).get();
            assertEquals(1, calendar.size());
        } finally {
            other.shutdown();
        }
    }

    @Test
    void threadsThatRaceForACalendarLoseNothing() throws InterruptedException {
        try (Calendar calendar = new Calendar()) {
            calendar.release();
            Runnable racer = () -> {
                for (int posted = 0; posted < 20_000;) {
                    try {
                        calendar.postEvent(null, null, posted);
                    } catch (IllegalStateException taken) {
                        continue;
                    }
                    if (++posted % 7 == 0) calendar.release();
                }
            };
            List<Thread> threads = List.of(new Thread(racer), new Thread(racer));
            threads.forEach(Thread::start);
            for (Thread thread : threads) thread.join();
            assertEquals(40_000, calendar.size());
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
