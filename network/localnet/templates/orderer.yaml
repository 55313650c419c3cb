# Paths are relative to this folder.
General:
  ListenAddress: 127.0.0.1
  ListenPort: {{.Port}}
  LocalMSPID: {{.Org}}
  LocalMSPDir: msp
  TLS: {Enabled: true, Certificate: tls/server.crt, PrivateKey: tls/server.key, RootCAs: [tls/ca.crt]}
  Cluster: {ClientCertificate: tls/server.crt, ClientPrivateKey: tls/server.key}
  Keepalive: {ServerMinInterval: 60s, ServerInterval: 7200s, ServerTimeout: 20s}
  Backoff: {BaseDelay: 100ms, Multiplier: 1.6, MaxDelay: 1s}
FileLedger: {Location: data/ledger}
Consensus: {WALDir: data/wal, SnapDir: data/snapshots}
ChannelParticipation: {Enabled: true, MaxRequestBodySize: 1 MB}
Admin:
  ListenAddress: 127.0.0.1:{{.AdminPort}}
  TLS: {Enabled: true, Certificate: tls/server.crt, PrivateKey: tls/server.key, ClientAuthRequired: true, ClientRootCAs: [tls/ca.crt]}
Operations:
  ListenAddress: 127.0.0.1:0
  TLS: {Enabled: true, Certificate: tls/server.crt, PrivateKey: tls/server.key, ClientAuthRequired: true, ClientRootCAs: [tls/ca.crt]}
Metrics: {Provider: disabled}
