# Paths are relative to this folder. There is no vm section, so no Docker.
peer:
  id: {{.Name}}
  networkId: sealbook
  listenAddress: {{.Address}}
  address: {{.Address}}
  chaincodeListenAddress: 127.0.0.1:0
  localMspId: {{.Org}}
  mspConfigPath: msp
  fileSystemPath: data
  BCCSP: {Default: SW, SW: {Hash: SHA2, Security: 256}}
  authentication: {timewindow: 15m}
  tls:
    enabled: true
    cert: {file: tls/server.crt}
    key: {file: tls/server.key}
    rootcert: {file: tls/ca.crt}
  handlers:
    authFilters: [{name: DefaultAuth}, {name: ExpirationCheck}, {name: TimeWindowCheck}]
    decorators: [{name: DefaultDecorator}]
    endorsers: {escc: {name: DefaultEndorsement}}
    validators: {vscc: {name: DefaultValidation}}
  gateway: {enabled: true, endorsementTimeout: 10s, broadcastTimeout: 10s}
  discovery: {enabled: true, authCacheEnabled: true, authCacheMaxSize: 1000, authCachePurgeRetentionRatio: 0.75}
  deliveryclient: {blockGossipEnabled: false, reConnectBackoffThreshold: 500ms, reconnectTotalTimeThreshold: 8760h}
  gossip:
    externalEndpoint: {{.Address}}
    orgLeader: true
    useLeaderElection: false
    state: {enabled: false}
    # Peers find each other in a second instead of half a minute.
    aliveTimeInterval: 2s
    aliveExpirationTimeout: 25s
    dialTimeout: 1s
    reconnectInterval: 250ms
    maxConnectionAttempts: 240
    pullInterval: 1s
    digestWaitTime: 200ms
    requestWaitTime: 400ms
    responseWaitTime: 500ms
    publishStateInfoInterval: 500ms
    requestStateInfoInterval: 1s
    pvtData:
      # Otherwise one invalid deposit stalls the owner's commits for pullRetryThreshold.
      skipPullingInvalidTransactionsDuringCommit: true
      pullRetryThreshold: 2s
      pushAckTimeout: 3s
      transientstoreMaxBlockRetention: 20000
      btlPullMargin: 10
      reconciliationEnabled: true
      reconcileSleepInterval: 2s
      reconcileBatchSize: 100
      # A deposit is pushed to the other peer, and fetched by it later if it was down.
      implicitCollectionDisseminationPolicy: {requiredPeerCount: 0, maxPeerCount: 1}
chaincode:
  mode: net
  logging: {level: info, shim: warning}
  externalBuilders:
    - {name: sealbook, path: ../../builder, propagateEnvironment: [{{.RoleVariable}}]}
  installTimeout: 60s
  startuptimeout: 10s
  executetimeout: 30s
  system: {_lifecycle: enable, cscc: enable, qscc: enable}
  runtimeParams: {useWriteBatch: true, maxSizeWriteBatch: 1000, useGetMultipleKeys: true, maxSizeGetMultipleKeys: 1000}
ledger:
  state: {stateDatabase: goleveldb, totalQueryLimit: 100000}
  history: {enableHistoryDatabase: false}
  pvtdataStore: {deprioritizedDataReconcilerInterval: 10s}
# It cannot be turned off, and it can change the log level, so it asks for a certificate.
operations:
  listenAddress: 127.0.0.1:0
  tls:
    enabled: true
    cert: {file: tls/server.crt}
    key: {file: tls/server.key}
    clientAuthRequired: true
    clientRootCAs: {files: [tls/ca.crt]}
metrics: {provider: disabled}
