# Built from the project's root: docker build -f docker/Dockerfile -t gunrack .
FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/gunrack && /opt/gunrack/bin/pip install --no-cache-dir .

FROM python:3.13-slim
COPY --from=build /opt/gunrack /opt/gunrack
COPY docker/start_game.py /opt/gunrack/start_game.py
RUN useradd --uid 1000 --create-home gunrack && install -d -o gunrack /data/recordings
USER 1000
ENV PATH=/opt/gunrack/bin:$PATH GUNRACK_CACHE=/home/gunrack/cache
WORKDIR /data
# A battle compiles the server and both bots. On another kind of processor they compile once more, at the start.
RUN gunrack battle default orbiter --rounds 1 --no-record
CMD ["gunrack", "play"]
