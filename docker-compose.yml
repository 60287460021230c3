# Prequel with Elasticsearch. See docs/server.md.

services:
  prequel:
    build: .
    command: ["--repo", "${PREQUEL_REPO_NAME:-linux}=/repository"]
    environment:
      PREQUEL_TOKEN: ${PREQUEL_TOKEN:?set it to a secret, such as the output of openssl rand -hex 16}
      PREQUEL_ELASTICSEARCH: http://elasticsearch:9200
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - type: bind
        source: ${PREQUEL_REPO:?set it to the folder of a git clone}
        target: /repository
        read_only: true
      - prequel:/var/lib/prequel
    networks: [default, search]
    # Started, not healthy: everything but search works without it.
    depends_on: [elasticsearch]
    init: true
    restart: unless-stopped

  elasticsearch:
    image: elasticsearch:9.1.4
    environment:
      discovery.type: single-node
      # Only Prequel can reach it: no port is published, and its network is internal.
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    networks: [search]
    restart: unless-stopped

networks:
  search:
    internal: true

# Named in full, so that the data is found again whatever this folder is called.
volumes:
  prequel:
    name: prequel_prequel
  elasticsearch:
    name: prequel_elasticsearch
