# Kafka, Redis, Triton and a worker on one machine. docs/servers.md says how to start them.
name: chatwarden

x-triton: &triton
  restart: unless-stopped
  shm_size: 1gb
  ports:
    - 127.0.0.1:8001:8001 # gRPC
    - 127.0.0.1:8002:8002 # metrics
  volumes:
    - ./triton_models:/models:ro
  networks:
    default:
      aliases: [triton]
  healthcheck:
    # Real requests, since Triton still reports ready when a model's process has died.
    test:
      - CMD-SHELL
      - export CHATWARDEN_TRITON=127.0.0.1:8001; chatwarden check gg && chatwarden check --name gg
    interval: 60s
    start_period: 60s

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports:
      - 127.0.0.1:9092:9092
    volumes:
      - kafka:/var/lib/kafka/data
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_LISTENERS: HOST://:9092,CONTAINERS://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,CONTAINERS://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,CONTAINERS:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # Otherwise a game that starts first makes topics of one partition, kept for a week.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, kafka:19092]
      interval: 30s
      timeout: 15s
      start_period: 60s

  redis:
    image: redis:8.10
    restart: unless-stopped
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --requirepass
      - &password ${REDIS_PASSWORD:?put one in .env, made with `openssl rand -hex 32`}
    environment:
      REDISCLI_AUTH: *password
    ports:
      - 127.0.0.1:6379:6379
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 10s
      start_period: 30s

  triton:
    <<: *triton
    # The empty name is active when no profile is chosen, so `gpu` replaces this service.
    profiles: ["", cpu]
    build: {context: ., target: triton}

  triton-gpu:
    <<: *triton
    profiles: [gpu]
    build: {context: ., target: triton-gpu}
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  worker:
    build: {context: ., target: chatwarden}
    restart: unless-stopped
    # Every interface of the container, which the host publishes on loopback alone.
    command: [worker, --metrics-host, 0.0.0.0]
    stop_grace_period: 60s
    environment: &settings
      CHATWARDEN_KAFKA: kafka:19092
      CHATWARDEN_TRITON: triton:8001
      CHATWARDEN_STORE: redis://:${REDIS_PASSWORD}@redis:6379
      CHATWARDEN_STORE_KEY: ${CHATWARDEN_STORE_KEY:?put one in .env, made with `openssl rand -hex 32`}
      CHATWARDEN_POLICY:
    ports:
      # A range, so that `--scale worker=N` finds a port for each.
      - 127.0.0.1:9464-9479:9464
    depends_on: &servers
      kafka: {condition: service_healthy}
      redis: {condition: service_healthy}
      triton: {condition: service_healthy, required: false}
      triton-gpu: {condition: service_healthy, required: false}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:9464/health")
      interval: 10s
      start_period: 30s

  bot:
    profiles: [bot]
    build: {context: ., target: chatwarden}
    # Not for ever: Discord resets the token of a bot that connects a thousand times in a day.
    restart: on-failure:5
    command: [bot]
    stop_grace_period: 20s
    environment:
      <<: *settings
      DISCORD_TOKEN:
    depends_on: *servers

  api:
    profiles: [api]
    build: {context: ., target: chatwarden}
    restart: unless-stopped
    # Without keys it would make some and show them, and here that means in Docker's logs.
    entrypoint:
      - sh
      - -c
      - >-
        : "$${CHATWARDEN_API_KEY:?put one in .env, as docs/api.md shows}"
        "$${CHATWARDEN_MODERATOR_KEYS:?put them in .env, as docs/api.md shows}";
        exec chatwarden serve --host 0.0.0.0
    stop_grace_period: 20s
    environment:
      <<: *settings
      CHATWARDEN_API_KEY:
      CHATWARDEN_MODERATOR_KEYS:
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      redis: {condition: service_healthy}
      triton: {condition: service_healthy, required: false}
      triton-gpu: {condition: service_healthy, required: false}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8080/health")
      interval: 10s
      start_period: 30s

volumes:
  kafka:
  redis:
