import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** A WebSocket on the robot's own thread. The JDK's client hands each message between threads, which outlasts a turn. */
final class Connection {
    private static final int TEXT = 1, CLOSE = 8, PING = 9, PONG = 10;

    private final DataInputStream in;
    private final OutputStream out;
    private final Deque<Json> waiting = new ArrayDeque<>();
    private final ByteArrayOutputStream parts = new ByteArrayOutputStream();
    private final Random random = new Random();

    Connection(URI url) throws IOException {
        boolean secure = "wss".equals(url.getScheme());
        int port = url.getPort() >= 0 ? url.getPort() : secure ? 443 : 80;
        Socket socket = secure ? secureSocket(url.getHost(), port) : new Socket(url.getHost(), port);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1 << 16));
        out = socket.getOutputStream();
        byte[] key = new byte[16];
        random.nextBytes(key);
        out.write(("GET " + (url.getRawPath().isEmpty() ? "/" : url.getRawPath()) + " HTTP/1.1\r\nHost: " + url.getRawAuthority()
            + "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: "
            + Base64.getEncoder().encodeToString(key) + "\r\n\r\n").getBytes(StandardCharsets.UTF_8));
        String response = "";
        while (!response.endsWith("\r\n\r\n")) response += (char) in.readUnsignedByte();
        if (!response.startsWith("HTTP/1.1 101")) throw new IOException("not a WebSocket server");
    }

    private static Socket secureSocket(String host, int port) throws IOException {
        var socket = (javax.net.ssl.SSLSocket) javax.net.ssl.SSLSocketFactory.getDefault().createSocket(host, port);
        var parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        return socket;
    }

    Json receive() throws IOException {
        while (waiting.isEmpty()) readFrame();
        return waiting.remove();
    }

    /** Whether a message of this type has come already. */
    boolean holds(String type) throws IOException {
        while (in.available() > 0) readFrame();
        for (Json message : waiting) if (message.type().equals(type)) return true;
        return false;
    }

    void send(CharSequence text) throws IOException { writeFrame(TEXT, text.toString().getBytes(StandardCharsets.UTF_8)); }

    private void readFrame() throws IOException {
        int head = in.readUnsignedShort(), opcode = head >> 8 & 15, length = head & 127;
        byte[] data = new byte[length < 126 ? length : length == 126 ? in.readUnsignedShort() : Math.toIntExact(in.readLong())];
        in.readFully(data);
        if (opcode == CLOSE) throw new IOException("closed " + (data.length > 2 ? new String(data, 2, data.length - 2, StandardCharsets.UTF_8) : ""));
        if (opcode == PING) writeFrame(PONG, data);
        if (opcode > TEXT) return;
        parts.write(data);
        if (head >= 0x8000) {
            waiting.add(Json.parse(parts.toByteArray()));
            parts.reset();
        }
    }

    private void writeFrame(int opcode, byte[] data) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(data.length + 14).put((byte) (128 | opcode));
        if (data.length < 126) frame.put((byte) (128 | data.length));
        else if (data.length < 65536) frame.put((byte) 254).putShort((short) data.length);
        else frame.put((byte) 255).putLong(data.length);
        int mask = frame.position(), start = frame.putInt(random.nextInt()).position();
        byte[] bytes = frame.array();
        for (int i = 0; i < data.length; i++) bytes[start + i] = (byte) (data[i] ^ bytes[mask + (i & 3)]);
        out.write(bytes, 0, start + data.length);
    }
}
