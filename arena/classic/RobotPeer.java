import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.*;
import java.util.*;
import java.util.function.Consumer;
import net.sf.robocode.peer.IRobotStatics;
import net.sf.robocode.security.*;
import robocode.*;
import robocode.robotinterfaces.*;
import robocode.robotinterfaces.peer.*;

import static java.lang.Math.*;
import static robocode.util.Utils.*;

/**
 * The game, as a classic robot sees it. Each round has a new robot but the same peer: some keep using their first.
 *
 * <p>It gets classic angles and classic event timing: Tank Royale reports a bullet's end, and so a death, one turn earlier
 * than classic does, so those events are held for a turn. What cannot be hidden: tanks are circles, they move before they
 * turn, and a gun cools one turn later.
 */
final class RobotPeer implements ITeamRobotPeer, IJuniorRobotPeer, IRobotStatics, Consumer<Event> {
    private static final class RoundOver extends Error { }

    private static final class Stuck extends Error {
        public String toString() { return "a loop that never ends its turn"; }
    }

    private static final IHiddenBulletHelper BULLETS = (IHiddenBulletHelper) Events.hiddenHelper(Bullet.class, "createHiddenHelper");
    private static final IHiddenStatusHelper STATUS = (IHiddenStatusHelper) Events.hiddenHelper(RobotStatus.class, "createHiddenSerializer");
    private static final String MESSAGE_TYPE = "classic-robocode";
    private static final int MAX_CALLS = 20_000;  // in one turn: twice classic's limit, for the host's own calls count too
    private static final int MAX_MESSAGES = 64, MAX_MESSAGE_BYTES = 32_768, MAX_OUTBOX_CHARACTERS = 250_000;  // in one turn
    private static Graphics2D graphics;

    private final ClassicHost host;
    private Events events;
    private final Map<Integer, Bullet> inFlight = new HashMap<>();
    private final List<Condition> conditions = new ArrayList<>();
    private final Map<Integer, String> names = new HashMap<>();
    private final Set<Integer> dead = new HashSet<>();
    private final Map<String, Color> newColors = new HashMap<>();
    private final List<String> outbox = new ArrayList<>();
    private final List<Json> held = new ArrayList<>();
    private IBasicRobot robot;
    private Json state;
    private long time;
    private int round, others, calls, nextBulletId;
    private boolean roundOver, gunFreeOfBody, radarFreeOfGun, radarFreeOfBody, radarBodySet;
    private double ahead, bodyLeft, gunLeft, radarLeft, maxSpeed, maxTurn, heldEnergy;
    private double[] stopped;
    private Bullet loaded;

    RobotPeer(ClassicHost host) { this.host = host; }

    void playRound(Json firstTick) throws ReflectiveOperationException {
        time = 0;  // classic robots start one turn before the first tick
        ahead = bodyLeft = gunLeft = radarLeft = calls = 0;
        maxSpeed = 8;
        maxTurn = toRadians(10);
        roundOver = gunFreeOfBody = radarFreeOfGun = radarFreeOfBody = radarBodySet = false;
        stopped = null;
        loaded = null;
        events = new Events();
        names.clear(); inFlight.clear(); conditions.clear(); dead.clear(); outbox.clear();
        round = firstTick.integer("roundNumber") - 1;
        state = firstTick.object("botState");
        others = state.integer("enemyCount") + host.teammates.size();
        host.startThinking();
        robot = (IBasicRobot) host.robotClass.getDeclaredConstructor().newInstance();
        robot.setOut(ClassicHost.SILENCE);
        robot.setPeer(this);
        try {
            post(new StatusEvent(status()));
            events.dispatch(time, this);
            while (!ranToItsEnd()) {
                ahead = 0;
                execute();
            }
            while (true) execute();
        } catch (RoundOver expected) {
            tellRoundEnd();
        }
    }

    /** A robot that is stuck, as some are where classic's physics would not have put them, starts its run again. */
    private boolean ranToItsEnd() {
        try {
            Runnable run = robot.getRobotRunnable();
            if (run != null) run.run();
        } catch (Stuck stuck) {
            host.fault(stuck);
            return false;
        } catch (RuntimeException | LinkageError | StackOverflowError | robocode.exception.RobotException fault) {
            host.fault(fault);
        }
        return true;
    }

    /** Delivers an event. */
    public void accept(Event event) {
        try {
            Events.HELPER.dispatch(event, robot, this, null);
        } catch (RuntimeException | LinkageError | StackOverflowError | Stuck | robocode.exception.RobotException fault) {
            host.fault(fault);
        }
    }

    public void execute() {
        if (roundOver) throw new RoundOver();
        calls = 0;
        if (time == 0) {
            time = 1;
        } else {
            host.answer(intent());
            awaitTick();
            host.startThinking();
        }
        post(new StatusEvent(status()));
        for (Condition condition : conditions.toArray(new Condition[0])) {
            try {
                if (condition.test()) post(new CustomEvent(condition));
            } catch (RuntimeException fault) {
                host.fault(fault);
            }
        }
        events.dispatch(time, this);
    }

    // ---- intents

    private CharSequence intent() {
        double speed = nextSpeed(getVelocity(), ahead);
        double body = limit(bodyLeft, min(maxTurn, toRadians(10 - 0.75 * abs(speed))));
        if (inField(getBodyHeading() + body, speed)) speed = clearOfWalls(speed);
        if (ahead != 0) ahead -= speed;
        if (abs(ahead) < 1e-9) ahead = 0;
        bodyLeft -= body;
        if (gunFreeOfBody) gunLeft -= body;
        double gun = limit(gunLeft, toRadians(20));
        gunLeft -= gun;
        radarLeft -= (radarFreeOfBody ? body : 0) + (radarFreeOfGun ? gun : 0);
        double radar = limit(radarLeft, toRadians(45));
        radarLeft -= radar;
        StringBuilder intent = new StringBuilder(256).append("{\"type\":\"BotIntent\",\"targetSpeed\":").append(speed)
            .append(",\"turnRate\":").append(-toDegrees(body)).append(",\"gunTurnRate\":").append(-toDegrees(gun))
            .append(",\"radarTurnRate\":").append(-toDegrees(radar)).append(",\"firepower\":").append(loaded == null ? 0 : loaded.getPower())
            .append(",\"fireAssist\":").append(!isAdvancedRobot()).append(",\"rescan\":true");
        for (Map.Entry<String, Color> part : newColors.entrySet()) {
            intent.append(",\"" + part.getKey() + "Color\":\"#" + HexFormat.of().toHexDigits(part.getValue().getRGB(), 6) + "\"");
        }
        if (!outbox.isEmpty()) intent.append(",\"teamMessages\":[").append(String.join(",", outbox)).append(']');
        newColors.clear();
        outbox.clear();
        return intent.append('}');
    }

    /** The speed one turn on for a tank that wants to stop `distance` ahead, braking by 2 a turn. */
    private double nextSpeed(double speed, double distance) {
        if (distance < 0) return -nextSpeed(-speed, -distance);
        double turns = max(1, ceil((sqrt(4 * distance + 1) - 1) / 2));
        double goal = turns > 100 ? maxSpeed : min(maxSpeed, 2 * (turns - 1) + (distance - turns * (turns - 1)) / turns);
        if (speed >= 0) return max(speed - 2, min(goal, speed + 1));
        return max(speed - 1, min(goal, speed < -2 ? speed + 2 : 1 + speed / 2));
    }

    private boolean inField(double heading, double speed) {
        double x = getX() + speed * sin(heading), y = getY() + speed * cos(heading);
        return min(x, getBattleFieldWidth() - x) >= 18 && min(y, getBattleFieldHeight() - y) >= 18;
    }

    /** Spares the robot a wall that it would have missed by turning first: brake, or stop dead. */
    private double clearOfWalls(double speed) {
        for (double s = abs(speed); s > 0 && s >= abs(getVelocity()) - 2; s -= 0.5) {
            if (inField(getBodyHeading(), copySign(s, speed))) return copySign(s, speed);
        }
        return 0;
    }

    private static double limit(double value, double bound) { return max(-bound, min(bound, value)); }

    // ---- ticks

    private void awaitTick() {
        while (true) {
            Json message = host.receive();
            if (message.type().equals("TickEventForBot")) {
                readTick(message);
                if (alive() && state.integer("enemyCount") > 0) return;
                host.send("{\"type\":\"BotIntent\"}");
            } else if (message.type().equals("RoundEndedEventForBot")) {
                roundOver = true;
                throw new RoundOver();
            }
        }
    }

    private void tellRoundEnd() {
        time++;
        host.totalTurns += time;
        events.queue.removeAll(events.queued(ScannedRobotEvent.class));
        postHeld();
        boolean won = alive() && state.integer("enemyCount") == 0;
        try { events.dispatch(time, this); } catch (RoundOver expected) { }
        for (Event last : List.of(won ? new WinEvent() : new DeathEvent(), new RoundEndedEvent(round, (int) time, host.totalTurns))) {
            Events.HELPER.setTime(last, time);
            try { accept(last); } catch (RoundOver expected) { }
        }
    }

    private void readTick(Json tick) {
        state = tick.object("botState");
        time = tick.integer("turnNumber");
        List<Json> news = tick.list("events");
        for (Json e : news) {
            if (e.type().equals("BulletFiredEvent") && loaded != null) inFlight.put(e.object("bullet").integer("bulletId"), loaded);
        }
        loaded = null;
        for (Bullet bullet : inFlight.values()) advance(bullet, null, true);
        postHeld();
        for (Json e : news) {
            switch (e.type()) {
                case "BulletHitBotEvent" -> {
                    boolean onMe = e.integer("victimId") == host.myId;
                    heldEnergy += onMe ? -e.number("damage") : 3 * e.object("bullet").number("power");
                    held.add(e);
                }
                case "BulletHitBulletEvent", "BulletHitWallEvent", "BotDeathEvent" -> held.add(e);
                case "ScannedBotEvent" -> post(new ScannedRobotEvent(nameOf(e.integer("scannedBotId")), max(0, e.number("energy")), bearingTo(e),
                    hypot(e.number("x") - getX(), e.number("y") - getY()), heading(e, "direction"), e.number("speed"), false));
                case "BotHitWallEvent" -> { ahead = 0; post(new HitWallEvent(normalRelativeAngle(nearestWall() - getBodyHeading()))); }
                case "BotHitBotEvent" -> {
                    if (e.flag("rammed")) ahead = 0;
                    post(new HitRobotEvent(nameOf(e.integer("victimId")), bearingTo(e), max(0, e.number("energy")), e.flag("rammed")));
                }
                case "TeamMessageEvent" -> postMessage(e);
                default -> { }
            }
        }
        int untold = 0, matesAlive = host.teammates.size();
        for (Json e : held) if (e.type().equals("BotDeathEvent") && isEnemy(e.integer("victimId"))) untold++;
        for (int mate : host.teammates) if (dead.contains(mate)) matesAlive--;
        if (alive()) others = state.integer("enemyCount") + untold + matesAlive;
    }

    private boolean alive() { return state.number("energy") >= 0; }
    private boolean isEnemy(int id) { return id != host.myId && !host.teammates.contains(id); }

    private void postHeld() {
        for (Json e : held) {
            if (!e.type().equals("BotDeathEvent")) postBulletEnd(e);
            else if (e.integer("victimId") != host.myId && dead.add(e.integer("victimId"))) {
                others--;
                post(new RobotDeathEvent(nameOf(e.integer("victimId"))));
            }
        }
        held.clear();
        heldEnergy = 0;
    }

    private void postBulletEnd(Json e) {
        Bullet bullet = spent(e.object("bullet"), e.has("victimId") ? nameOf(e.integer("victimId")) : null);
        switch (e.type()) {
            case "BulletHitWallEvent" -> post(new BulletMissedEvent(bullet));
            case "BulletHitBulletEvent" -> post(new BulletHitBulletEvent(bullet, spent(e.object("hitBullet"), null)));
            default -> post(e.integer("victimId") == host.myId
                ? new HitByBulletEvent(normalRelativeAngle(bullet.getHeadingRadians() + PI - getBodyHeading()), bullet)
                : new BulletHitEvent(bullet.getVictim(), max(0, e.number("energy")), bullet));
        }
    }

    /** A bullet that has ended, where classic would show it: one step on if it hit a tank. */
    private Bullet spent(Json b, String victim) {
        Bullet bullet = inFlight.remove(b.integer("bulletId"));
        if (bullet == null) bullet = new Bullet(heading(b, "direction"), 0, 0, b.number("power"), nameOf(b.integer("ownerId")), null, true, --nextBulletId);
        BULLETS.update(bullet, b.number("x"), b.number("y"), victim, false);
        if (victim != null) advance(bullet, victim, false);
        return bullet;
    }

    private static void advance(Bullet b, String victim, boolean active) {
        BULLETS.update(b, b.getX() + b.getVelocity() * sin(b.getHeadingRadians()), b.getY() + b.getVelocity() * cos(b.getHeadingRadians()), victim, active);
    }

    private RobotStatus status() {
        return STATUS.createStatus(getEnergy(), getX(), getY(), getBodyHeading(), getGunHeading(), getRadarHeading(),
            getVelocity(), bodyLeft, radarLeft, gunLeft, ahead, getGunHeat(), others, 0, round, getNumRounds(), time);
    }

    /** No server tells a bot its enemies' names, so they are made up. Each is one object, for robots compare them with ==. */
    private String nameOf(int id) {
        if (!names.containsKey(id)) {
            String own = host.robotClass.getName() + (host.teammates.isEmpty() ? "" : " (" + id + ")");
            names.put(id, (isEnemy(id) ? "enemy.Bot" + id + " 1.0" : own).intern());
        }
        return names.get(id);
    }

    private int teammateNamed(String name) {
        for (int mate : host.teammates) if (name != null && name.endsWith(" (" + mate + ")")) return mate;
        return 0;
    }

    private static double heading(Json object, String key) { return normalAbsoluteAngle(toRadians(90 - object.number(key))); }

    private double bearingTo(Json e) { return normalRelativeAngle(atan2(e.number("x") - getX(), e.number("y") - getY()) - getBodyHeading()); }

    private double nearestWall() {
        List<Double> gaps = List.of(getBattleFieldHeight() - getY(), getBattleFieldWidth() - getX(), getY(), getX());
        return gaps.indexOf(Collections.min(gaps)) * PI / 2;
    }

    private void post(Event event) { events.post(event, time); }

    // ---- teams

    public String[] getTeammates() {
        return host.teammates.isEmpty() ? null : host.teammates.stream().map(this::nameOf).toArray(String[]::new);
    }

    /** In classic a robot is its own teammate, even alone. Some would otherwise shoot at themselves. */
    public boolean isTeammate(String name) { return teammateNamed(name) != 0 || getName().equals(name); }

    public void broadcastMessage(Serializable message) throws IOException { sendMessage(null, message); }

    public void sendMessage(String to, Serializable message) throws IOException {
        if (host.teammates.isEmpty() || (to != null && teammateNamed(to) == 0)) return;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) { stream.writeObject(message); }
        String packet = "{\"messageType\":\"" + MESSAGE_TYPE + "\",\"message\":\"" + Base64.getEncoder().encodeToString(bytes.toByteArray())
            + (to == null ? "\"}" : "\",\"receiverId\":" + teammateNamed(to) + "}");
        int characters = packet.length();
        for (String earlier : outbox) characters += earlier.length();
        if (bytes.size() > MAX_MESSAGE_BYTES || outbox.size() == MAX_MESSAGES || characters > MAX_OUTBOX_CHARACTERS) {
            throw new IOException("too much for one turn's team messages");
        }
        outbox.add(packet);
    }

    /** Only a teammate's bytes are turned into objects: server 1.1.0 lets any bot send a message. */
    private void postMessage(Json e) {
        if (isEnemy(e.integer("senderId")) || !MESSAGE_TYPE.equals(e.text("messageType"))) return;
        try (ObjectInputStream stream = new ObjectInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(e.text("message")))) {
            protected Class<?> resolveClass(ObjectStreamClass kind) throws ClassNotFoundException {
                return Class.forName(kind.getName(), false, host.robotClass.getClassLoader());
            }
        }) {
            post(new MessageEvent(nameOf(e.integer("senderId")), (Serializable) stream.readObject()));
        } catch (IOException | ClassNotFoundException | IllegalArgumentException unreadable) {
            host.fault(unreadable);
        }
    }

    // ---- the rest of the classic API

    public boolean isAdvancedRobot() { return robot instanceof IAdvancedRobot; }
    public boolean isTeamRobot() { return robot instanceof ITeamRobot; }
    public boolean isInteractiveRobot() { return false; }
    public boolean isPaintRobot() { return false; }

    public void getCall() {
        if (++calls > MAX_CALLS) {
            calls = 0;
            throw new Stuck();
        }
    }

    public void setCall() { getCall(); }
    private double own(String key) { getCall(); return state.number(key); }

    public String getName() { return nameOf(host.myId); }
    public long getTime() { getCall(); return time; }
    public double getEnergy() { return max(0, own("energy") - heldEnergy); }
    public double getX() { return own("x"); }
    public double getY() { return own("y"); }
    public double getVelocity() { return own("speed"); }
    public double getBodyHeading() { return heading(state, "direction"); }
    public double getGunHeading() { return heading(state, "gunDirection"); }
    public double getRadarHeading() { return heading(state, "radarDirection"); }
    public double getGunHeat() { return time == 0 ? 3 : own("gunHeat"); }
    public double getBattleFieldWidth() { return host.setup.number("arenaWidth"); }
    public double getBattleFieldHeight() { return host.setup.number("arenaHeight"); }
    public double getGunCoolingRate() { return host.setup.number("gunCoolingRate"); }
    public int getOthers() { getCall(); return others; }
    public int getNumRounds() { return host.setup.integer("numberOfRounds"); }
    public int getRoundNum() { return round; }
    public int getNumSentries() { return 0; }
    public int getSentryBorderSize() { return 0; }
    public double getDistanceRemaining() { return ahead; }
    public double getBodyTurnRemaining() { return bodyLeft; }
    public double getGunTurnRemaining() { return gunLeft; }
    public double getRadarTurnRemaining() { return radarLeft; }

    public void setMove(double distance) { if (!Double.isNaN(distance)) ahead = distance; }
    public void setTurnBody(double radians) { if (!Double.isNaN(radians)) bodyLeft = radians; }
    public void setTurnGun(double radians) { if (!Double.isNaN(radians)) gunLeft = radians; }
    public void setTurnRadar(double radians) { if (!Double.isNaN(radians)) radarLeft = radians; }
    public void setMaxVelocity(double speed) { if (!Double.isNaN(speed)) maxSpeed = min(abs(speed), 8); }
    public void setMaxTurnRate(double degrees) { if (!Double.isNaN(degrees)) maxTurn = toRadians(min(abs(degrees), 10)); }
    public void move(double distance) { setMove(distance); do execute(); while (ahead != 0); }
    public void turnBody(double radians) { setTurnBody(radians); do execute(); while (bodyLeft != 0); }
    public void turnGun(double radians) { setTurnGun(radians); do execute(); while (gunLeft != 0); }
    public void turnRadar(double radians) { setTurnRadar(radians); do execute(); while (radarLeft != 0); }
    public void turnAndMove(double distance, double radians) { setMove(distance); setTurnBody(radians); do execute(); while (ahead != 0 || bodyLeft != 0); }
    public void waitFor(Condition condition) { do execute(); while (!condition.test()); }
    public void stop(boolean overwrite) { setStop(overwrite); execute(); }
    public void resume() { setResume(); execute(); }

    /** In the handler of a scan, a new scan starts that handler again. */
    public void rescan() {
        boolean restore = events.inScanHandler() && !events.setInterruptible(true);
        execute();
        if (restore) events.setInterruptible(false);
    }

    public void setStop(boolean overwrite) {
        if (stopped == null || overwrite) stopped = new double[] {ahead, bodyLeft, gunLeft, radarLeft};
        ahead = bodyLeft = gunLeft = radarLeft = 0;
    }

    public void setResume() {
        if (stopped == null) return;
        ahead = stopped[0]; bodyLeft = stopped[1]; gunLeft = stopped[2]; radarLeft = stopped[3];
        stopped = null;
    }

    public Bullet fire(double power) { Bullet bullet = setFire(power); execute(); return bullet; }

    public Bullet setFire(double power) {
        power = min(max(0.1, min(power, 3)), state.number("energy") - 1e-9);
        if (!(power >= 0.1) || getGunHeat() > 0 || loaded != null) return null;
        return loaded = new Bullet(getGunHeading(), getX(), getY(), power, getName(), null, true, --nextBulletId);
    }

    public void setAdjustGunForBodyTurn(boolean on) { gunFreeOfBody = on; }
    public void setAdjustRadarForGunTurn(boolean on) { radarFreeOfGun = on; if (!radarBodySet) radarFreeOfBody = on; }
    public void setAdjustRadarForBodyTurn(boolean on) { radarFreeOfBody = on; radarBodySet = true; }
    public boolean isAdjustGunForBodyTurn() { return gunFreeOfBody; }
    public boolean isAdjustRadarForGunTurn() { return radarFreeOfGun; }
    public boolean isAdjustRadarForBodyTurn() { return radarFreeOfBody; }

    public void setInterruptible(boolean on) { events.setInterruptible(on); }
    public void setEventPriority(String kind, int value) { events.setPriority(kind, value); }
    public int getEventPriority(String kind) { return events.priority(kind); }
    public void addCustomEvent(Condition condition) { conditions.add(condition); }
    public void removeCustomEvent(Condition condition) { conditions.remove(condition); }
    public void clearAllEvents() { events.queue.clear(); }
    public List<Event> getAllEvents() { return events.queued(Event.class); }
    public List<StatusEvent> getStatusEvents() { return events.queued(StatusEvent.class); }
    public List<BulletMissedEvent> getBulletMissedEvents() { return events.queued(BulletMissedEvent.class); }
    public List<BulletHitBulletEvent> getBulletHitBulletEvents() { return events.queued(BulletHitBulletEvent.class); }
    public List<BulletHitEvent> getBulletHitEvents() { return events.queued(BulletHitEvent.class); }
    public List<HitByBulletEvent> getHitByBulletEvents() { return events.queued(HitByBulletEvent.class); }
    public List<HitRobotEvent> getHitRobotEvents() { return events.queued(HitRobotEvent.class); }
    public List<HitWallEvent> getHitWallEvents() { return events.queued(HitWallEvent.class); }
    public List<RobotDeathEvent> getRobotDeathEvents() { return events.queued(RobotDeathEvent.class); }
    public List<ScannedRobotEvent> getScannedRobotEvents() { return events.queued(ScannedRobotEvent.class); }
    public List<MessageEvent> getMessageEvents() { return events.queued(MessageEvent.class); }

    public File getDataDirectory() { return host.dataDirectory(); }
    public File getDataFile(String file) { return new File(host.dataDirectory(), file); }
    public long getDataQuotaAvailable() { return 200_000; }

    private void paint(String part, Color color) { if (color != null) newColors.put(part, color); }
    public void setBodyColor(Color color) { paint("body", color); }
    public void setGunColor(Color color) { paint("turret", color); }
    public void setRadarColor(Color color) { paint("radar", color); }
    public void setBulletColor(Color color) { paint("bullet", color); }
    public void setScanColor(Color color) { paint("scan", color); }

    // Debugging is not carried over.
    public void setDebugProperty(String key, String value) { }

    public Graphics2D getGraphics() {
        if (graphics == null) graphics = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics();
        return graphics;
    }
}
