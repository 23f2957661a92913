import java.lang.reflect.Method;
import java.util.*;
import java.util.function.Consumer;
import net.sf.robocode.security.IHiddenEventHelper;
import robocode.*;

/** A robot's event queue for one round, with classic's priorities and its interruptible handlers. */
final class Events {
    private static final class Interrupted extends Error {
        Interrupted() { super(null, null, false, false); }
    }

    static final IHiddenEventHelper HELPER = (IHiddenEventHelper) hiddenHelper(Event.class, "createHiddenHelper");
    private static final int NONE = Integer.MIN_VALUE;
    private static final Map<String, Integer> DEFAULT_PRIORITIES = Map.ofEntries(
        Map.entry("SkippedTurnEvent", 100), Map.entry("StatusEvent", 99), Map.entry("CustomEvent", 80), Map.entry("MessageEvent", 75),
        Map.entry("RobotDeathEvent", 70), Map.entry("BulletMissedEvent", 60), Map.entry("BulletHitBulletEvent", 55),
        Map.entry("BulletHitEvent", 50), Map.entry("HitByBulletEvent", 40), Map.entry("HitWallEvent", 30),
        Map.entry("HitRobotEvent", 20), Map.entry("ScannedRobotEvent", 10));

    final List<Event> queue = new ArrayList<>();
    private final Map<String, Integer> priorities = new HashMap<>(DEFAULT_PRIORITIES);
    private final Set<Integer> interruptible = new HashSet<>();
    private int running = NONE;

    /** Classic's own way for a host to reach what robots may not. */
    static Object hiddenHelper(Class<?> owner, String factory) {
        try {
            Method create = owner.getDeclaredMethod(factory);
            create.setAccessible(true);
            return create.invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    void post(Event event, long time) {
        HELPER.setTime(event, time);
        if (!(event instanceof CustomEvent)) HELPER.setPriority(event, priority(event.getClass().getSimpleName()));
        queue.add(event);
    }

    int priority(String kind) { return priorities.getOrDefault(kind.replace("robocode.", ""), 80); }
    void setPriority(String kind, int value) { priorities.put(kind.replace("robocode.", ""), value); }
    boolean inScanHandler() { return running == priority("ScannedRobotEvent"); }

    /** For the handler that is running. Returns what it was. */
    boolean setInterruptible(boolean on) { return on ? !interruptible.add(running) : interruptible.remove(running); }

    /** A handler that takes turns is still running meanwhile, and only more urgent events get past it. */
    void dispatch(long time, Consumer<Event> deliver) {
        Collections.sort(queue);
        while (!queue.isEmpty() && queue.get(0).getTime() < time - 2) queue.remove(0);
        while (!queue.isEmpty() && queue.get(0).getPriority() >= running) {
            if (queue.get(0).getPriority() == running) {
                if (setInterruptible(false)) throw new Interrupted();
                return;
            }
            Event event = queue.remove(0);
            int outer = running;
            running = event.getPriority();
            try {
                deliver.accept(event);
                setInterruptible(false);
            } catch (Interrupted restart) {
                continue;
            } finally {
                running = outer;
            }
        }
    }

    <T> List<T> queued(Class<T> kind) {
        List<T> found = new ArrayList<>();
        for (Event event : queue) if (kind.isInstance(event)) found.add(kind.cast(event));
        return found;
    }
}
