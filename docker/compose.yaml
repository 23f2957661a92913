# Set BOT_SECRET and CONTROLLER_SECRET, then:
#   docker compose run --rm game                                         one game on the embedded server
#   SERVER_JAR=/path/to/server.jar docker compose run --rm official-game  the same on the official one
#   docker compose up                                                    server and bots, for a GUI at ws://localhost:7654
name: gunrack

# No `image`: Compose refuses to build one name for several services. Their images share every layer.
x-gunrack: &gunrack
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true

x-server: &server
  environment:
    BOT_SECRET: &bot-secret ${BOT_SECRET:?choose a secret for bots}
    CONTROLLER_SECRET: &controller-secret ${CONTROLLER_SECRET:?choose a secret for controllers}
  ports: ["127.0.0.1:7654:7654"]
  healthcheck:
    test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/7654"]
    interval: 5s
    start_period: 60s

services:
  server:
    <<: [*gunrack, *server]
    command: [gunrack, serve, --host, 0.0.0.0, --port, "7654"]

  bot: &bot
    <<: *gunrack
    command: [gunrack, play, "${BOT:-default}"]
    volumes: ["recordings:/data/recordings"]
    environment: &embedded
      SERVER_URL: ws://server:7654
      SERVER_SECRET: *bot-secret
    depends_on: &after-embedded
      server: {condition: service_healthy}

  opponent: &opponent
    <<: *gunrack
    command: [gunrack, play, "${OPPONENT:-orbiter}", --no-record]
    environment: *embedded
    depends_on: *after-embedded

  game: &game
    <<: *gunrack
    profiles: [game]
    command: [python, /opt/gunrack/start_game.py, "${ROUNDS:-10}"]
    volumes: ["recordings:/data/recordings"]
    environment:
      SERVER_URL: ws://server:7654
      CONTROLLER_SECRET: *controller-secret
    depends_on: [bot, opponent]

  official-server:
    <<: *server
    profiles: [official]
    image: eclipse-temurin:21-jre
    user: "1000"
    command:
      - sh
      - -c
      - exec java -jar /server.jar --port=7654 --tps=-1 --bot-secrets="$$BOT_SECRET" --controller-secrets="$$CONTROLLER_SECRET"
    volumes:
      - type: bind
        source: ${SERVER_JAR:-./server.jar}
        target: /server.jar
        read_only: true

  official-bot:
    <<: *bot
    profiles: [official]
    environment: &official
      SERVER_URL: ws://official-server:7654
      SERVER_SECRET: *bot-secret
    depends_on: &after-official
      official-server: {condition: service_healthy}

  official-opponent:
    <<: *opponent
    profiles: [official]
    environment: *official
    depends_on: *after-official

  official-game:
    <<: *game
    profiles: [official]
    environment:
      SERVER_URL: ws://official-server:7654
      CONTROLLER_SECRET: *controller-secret
    depends_on: [official-bot, official-opponent]

volumes:
  recordings:
