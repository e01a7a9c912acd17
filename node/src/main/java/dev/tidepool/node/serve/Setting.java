package dev.tidepool.node.serve;

/** Everything that can be set, in a file under its key or on the command line by its flag. */
enum Setting {
  DATA("data", "--data"),
  NAME("name", "--name"),
  HTTP("http", "--http"),
  KEY("key", "--key"),
  LISTEN("listen", "--listen"),
  PEERS("peers", "--peer"),
  ONLY_NAMED_PEERS("only-named-peers", "--only-named-peers"),
  EXPECTED("expected", "--expect"),
  READ_ONLY("read-only", "--read-only"),
  TWINS("twins", "--twins"),
  TLS_CERT("tls-cert", "--tls-cert"),
  TLS_KEY("tls-key", "--tls-key"),
  REQUIRE_SECRETS("require-secrets", "--require-secrets"),
  ALLOWED_HOSTS("allowed-hosts", "--allow-host"),
  ALLOWED_ORIGINS("allowed-origins", "--allow-origin"),
  MAX_SUBSCRIPTIONS("max-subscriptions", "--max-subscriptions");

  final String key;
  final String flag;

  Setting(String key, String flag) {
    this.key = key;
    this.flag = flag;
  }
}
