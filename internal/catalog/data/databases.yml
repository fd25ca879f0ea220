libraries:
  - name: pgx
    module: github.com/jackc/pgx/v5
    packages: [github.com/jackc/pgx/v*, github.com/jackc/pgx/v*/pgxpool]
    reach: remote
    calls:
      - {names: [Conn.Exec, Conn.Query, Pool.Exec, Pool.Query], effect: sql, query: 2}
      - {names: [Conn.QueryRow, Pool.QueryRow], effect: sql, query: 2, deferred: true}
      - {names: [Tx.Exec, Tx.Query], effect: sql, query: 2, transaction: true}
      - {names: [Tx.QueryRow], effect: sql, query: 2, transaction: true, deferred: true}
      - {names: [Conn.CopyFrom, Pool.CopyFrom], effect: write, harm: insert the rows twice, key: {none: true}}
      - {names: [Tx.CopyFrom], effect: write, harm: insert the rows twice, key: {none: true}, transaction: true}
      - {names: [Tx.Commit], effect: commit}
      - {names: [Begin*Func, Conn.Begin*Func, Pool.Begin*Func], effect: commit, transaction: true}
      - {names: [Connect*, New, NewWithConfig, "*.Ping", Pool.Acquire], effect: probe}
      - {names: ["*.Begin*", Row.Scan, Rows.Err, Rows.Scan, Collect*], effect: read}
      - {names: ["*.SendBatch"], deferred: true}
      - {names: [ParseConfig*, Tx.Rollback, Rows.*, Conn.Close], reach: pure}
    errors:
      - {names: [ErrNoRows], class: absent}
      - {names: [ErrTxCommitRollback, ErrTxClosed], class: contention}

  - name: pgx, pgconn
    module: github.com/jackc/pgx/v5
    packages: [github.com/jackc/pgx/v5/pgconn]
    reach: remote
    calls:
      - {names: [PgConn.CopyFrom], effect: write, harm: insert the rows twice, key: {none: true}}
      - {names: [Connect*, PgConn.Ping], effect: probe}
      - {names: [ParseConfig*], reach: pure}
    errors:
      - {names: [SafeToRetry, ConnectError], matches: [refused]}
      - {names: [Timeout], matches: [timeout, deadline]}

  - name: sqlx
    module: github.com/jmoiron/sqlx
    packages: [github.com/jmoiron/sqlx]
    reach: remote
    calls:
      - {names: [DB.NamedExec, DB.NamedQuery, DB.Queryx], effect: sql, query: 1}
      - {names: [DB.Get, DB.Select, DB.Named*Context, DB.QueryxContext, Conn.QueryxContext, NamedExec, NamedQuery], effect: sql, query: 2}
      - {names: [DB.GetContext, DB.SelectContext, Conn.GetContext, Conn.SelectContext, Get, Select, Named*Context], effect: sql, query: 3}
      - {names: [GetContext, SelectContext], effect: sql, query: 4}
      - {names: [DB.QueryRowx], effect: sql, query: 1, deferred: true}
      - {names: [DB.QueryRowxContext, Conn.QueryRowxContext], effect: sql, query: 2, deferred: true}
      - {names: [Tx.NamedExec, Tx.NamedQuery, Tx.Queryx], effect: sql, query: 1, transaction: true}
      - {names: [Tx.Get, Tx.Select, Tx.NamedExecContext, Tx.QueryxContext], effect: sql, query: 2, transaction: true}
      - {names: [Tx.GetContext, Tx.SelectContext], effect: sql, query: 3, transaction: true}
      - {names: [Tx.QueryRowx], effect: sql, query: 1, transaction: true, deferred: true}
      - {names: [Tx.QueryRowxContext], effect: sql, query: 2, transaction: true, deferred: true}
      - {names: [Open, Connect*], effect: probe}
      - {names: ["*.Begin*", "*.Prepare*", Row.*, Rows.*Scan], effect: read}
      - {names: [In, Named, BindNamed, "*.BindNamed"], reach: pure}

  - name: MySQL driver
    module: github.com/go-sql-driver/mysql
    packages: [github.com/go-sql-driver/mysql]
    reach: pure
    errors:
      - {names: [ErrInvalidConn], matches: [reset]}

  - name: lib/pq
    module: github.com/lib/pq
    packages: [github.com/lib/pq]
    reach: remote
    calls:
      - {names: [Listener.Listen, Listener.Ping], effect: probe}

  - name: gorm
    module: gorm.io/gorm
    packages: [gorm.io/gorm]
    reach: remote
    calls:
      - names: [DB.Create, DB.CreateInBatches, DB.Save]
        effect: write
        harm: insert the row twice
        unless: [ID]
        key: {none: true}
        deferred: true
      - {names: [DB.Clauses], unless: [DoNothing, DoUpdates, UpdateAll]}
      - {names: [DB.Exec], effect: sql, query: 1, deferred: true}
      - {names: [DB.First, DB.Take, DB.Last, DB.Find*, DB.Count, DB.Scan, DB.Pluck, DB.Row], effect: read, deferred: true}
      - {names: [DB.FirstOr*, DB.Delete], effect: idempotent, deferred: true}
      - {names: [DB.Update*, DB.Begin], deferred: true}
      - {names: [DB.Commit], effect: commit, deferred: true}
      - {names: [DB.Transaction], effect: commit, transaction: true}
      - {names: [Open], effect: probe}
      - {names: [DB.DB, DB.AddError, DB.Use], reach: pure}
    errors:
      - {names: [ErrRecordNotFound], class: absent}
      - {names: [ErrDuplicatedKey], class: contention}
      - {names: [ErrForeignKeyViolated, ErrCheckConstraintViolated, ErrMissingWhereClause], class: permanent}

  - name: MongoDB
    module: go.mongodb.org/mongo-driver/v2
    packages: [go.mongodb.org/mongo-driver/mongo, go.mongodb.org/mongo-driver/v2/mongo, go.mongodb.org/mongo-driver/mongo/options, go.mongodb.org/mongo-driver/v2/mongo/options]
    reach: remote
    calls:
      - {names: [Collection.Insert*], effect: write, harm: insert the document twice, unless: [_id, ID, Id], key: {none: true}}
      - {names: [Collection.Update*], effect: write, harm: apply the update twice, when: [$inc, $push, $mul], key: {none: true}}
      - {names: [Collection.FindOneAndUpdate], effect: write, harm: apply the update twice, when: [$inc, $push, $mul], key: {none: true}, deferred: true}
      - {names: [Collection.FindOneAnd*], deferred: true}
      - {names: [Collection.FindOne], effect: read, deferred: true}
      - {names: [Collection.Find, Collection.Aggregate, Collection.*Count*, Cursor.*, SingleResult.*], effect: read}
      - {names: [Collection.ReplaceOne, Collection.Delete*], effect: idempotent}
      - {names: [Session.CommitTransaction], effect: commit}
      - {names: [Session.WithTransaction], effect: commit, transaction: true}
      - {names: [Connect, Client.Ping], effect: probe}
    errors:
      - {names: [IsDuplicateKeyError], class: contention}
      - {names: [IsTimeout], matches: [timeout, deadline]}
      - {names: [IsNetworkError], matches: [reset, refused]}
      - {names: [ErrNoDocuments], class: absent}
    retry:
      builtIn: true
      defaults: {retries: "1"}
      on: [reset]
      runners:
        - {names: [Session.WithTransaction], protocol: transaction, op: 2, sets: {attempts: forever, elapsed: 2m, context: $1, delay: "?"}}

  # Its limit and its pause ride in the context.
  - name: cockroach-go
    module: github.com/cockroachdb/cockroach-go/v2
    packages: [github.com/cockroachdb/cockroach-go/v2/crdb/...]
    reach: remote
    retry:
      defaults: {retries: "?", delay: "?"}
      runners:
        - {names: [ExecuteTx], protocol: transaction, op: 4, sets: {context: $1}}
        - {names: [ExecuteInTx], protocol: transaction, op: 3, sets: {context: $1}}

  - name: MongoDB, BSON
    module: go.mongodb.org/mongo-driver/v2
    packages: [go.mongodb.org/mongo-driver/bson/..., go.mongodb.org/mongo-driver/v2/bson]
    reach: pure
    calls:
      - {names: [NewObjectID*], effect: fresh}

  # Commands are declared on many interfaces, and on one unexported type.
  - name: go-redis
    module: github.com/redis/go-redis/v9
    packages: [github.com/redis/go-redis/v*, github.com/go-redis/redis/v*]
    reach: remote
    calls:
      - {names: ["*Cmd.*", Cmder.*, ParseURL], reach: pure}
      - {names: ["*.Incr*", "*.Decr*", "*.*IncrBy*"], effect: write, harm: count twice, key: {none: true}, deferred: true}
      - {names: ["*.LPush*", "*.RPush*", "*.LInsert*", "*.Append", "*.JSON*Append"], effect: write, harm: append twice, key: {none: true}, deferred: true}
      - {names: ["*.Publish", "*.SPublish"], effect: write, harm: publish twice, key: {none: true}, deferred: true}
      - {names: ["*.XAdd"], effect: write, harm: append twice, unless: [ID, IdempotentAuto], key: {field: IdempotentID, manual: true}, deferred: true}
      - {names: ["*.Ping", "*.SetNX"], effect: probe, deferred: true}
      - {names: ["*able.Get*", "*able.MGet", "*able.HGet*", "*able.HMGet", "*able.Exists", "*able.*Range*", "*able.SMembers", "*able.*Scan", "*able.TTL"], effect: read, deferred: true}
      - {names: ["*able.Set*", "*able.MSet", "*able.HSet", "*able.SAdd", "*able.ZAdd", "*able.*Del", "*able.*Rem", "*able.*Expire*", "*able.XAck"], effect: idempotent, deferred: true}
      - {names: ["*able.Pipeline", "*able.TxPipeline", "*.*Pipelined"]}
      - {names: ["*able.*", "*Client.Do", Script.Run*, Script.Eval*], deferred: true}
    errors:
      - {names: [Nil], class: absent}
      - {names: [TxFailedErr], class: contention}
      - {names: [ErrClosed, IsAuthError, IsPermissionError], class: permanent}
      - {names: [ErrPoolTimeout, ErrPoolExhausted], matches: [refused]}
      - {names: [IsLoadingError, IsReadOnlyError, IsClusterDownError, IsTryAgainError, IsMasterDownError, IsMaxClientsError], class: transient}
    retry:
      builtIn: true
      defaults: {retries: "3"}
      fields:
        # A cluster client counts its tries by MaxRedirects. Its MaxRetries is that of each node's client.
        - {names: [Options.MaxRetries, RingOptions.MaxRetries, FailoverOptions.MaxRetries, UniversalOptions.MaxRetries, ClusterOptions.MaxRedirects],
          sets: {retries: $1}, zero: default, negative: once}
      on: [timeout, reset, refused]

# SQLSTATE codes: a lost connection or an unknown outcome; a server that is not ready; a duplicate key or a held lock.
words:
  ambiguous: ["08000", "08003", "08006", "08007", "40003", 57p01]
  transient: ["08001", "08004", "53300", 57p03]
  contention: ["23505", 55p03]
