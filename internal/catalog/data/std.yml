# Of two entries for one package, the earlier one counts first.
libraries:
  - name: net/http
    module: std
    packages: [net/http]
    reach: remote
    calls:
      - {names: [NewRequest], reach: pure, builds: true, methodArg: 1, url: 2, body: 3}
      - {names: [NewRequestWithContext], reach: pure, builds: true, methodArg: 2, url: 3, body: 4}
      - {names: [Client.Do, RoundTripper.RoundTrip, Transport.RoundTrip], effect: http, request: 1}
      - {names: [Get, Client.Get], effect: http, method: GET, url: 1}
      - {names: [Head, Client.Head], effect: http, method: HEAD, url: 1}
      - {names: [Post, Client.Post], effect: http, method: POST, url: 1, body: 3}
      - {names: [PostForm, Client.PostForm], effect: http, method: POST, url: 1}
      - {names: [ListenAndServe*, Serve*, Server.*, Dir.*, File.*, FileSystem.*], reach: local}
      - {names: ["*", Request.*, Response.*, Header.*, Cookie.*, ServeMux.*], reach: pure}
    errors:
      - {names: [ErrHandlerTimeout], matches: [timeout]}
      - {names: [ErrServerClosed, ErrSchemeMismatch, ErrUseLastResponse, MaxBytesError], class: permanent}

  - name: net
    module: std
    packages: [net]
    reach: remote
    calls:
      - {names: [Dial*, Dialer.Dial*, Lookup*, Resolve*, Resolver.Lookup*], effect: probe}
      - {names: [Listen*, ListenConfig.Listen*, Interface*, Interface.*], reach: local, effect: probe}
      - {names: ["*Listener.*", File*, "*.Close*", "*.Set*"], reach: local}
      - {names: [Parse*, SplitHostPort, JoinHostPort, IP.*, IPNet.*, "*Addr.*", "*Error.*"], reach: pure}
    errors:
      - {names: [Error], matches: [timeout, reset, refused, deadline]}
      - {names: [OpError], matches: [timeout, reset, refused]}
      - {names: [DNSError], matches: [refused]}
      - {names: [Error.Timeout, Error.Temporary, OpError.Timeout, OpError.Temporary], matches: [timeout, deadline]}
      - {names: [DNSError.Timeout, DNSError.Temporary], matches: [refused]}
      - {names: [ErrClosed], matches: [reset]}
      - {names: [AddrError, ParseError, InvalidAddrError, UnknownNetworkError], class: permanent}

  - name: net/url
    module: std
    packages: [net/url]
    reach: pure
    errors:
      - {names: [Error], matches: [timeout, reset, refused, canceled, deadline]}
      - {names: [Error.Timeout, Error.Temporary], matches: [timeout, deadline]}

  - name: net/smtp
    module: std
    packages: [net/smtp]
    reach: remote
    calls:
      - {names: [SendMail], effect: write, harm: send the email twice, key: {none: true}, dials: true}
      - {names: [Client.Data], effect: write, harm: send the email twice, key: {none: true}}
      - {names: [Dial, NewClient, Client.Noop, Client.Hello], effect: probe}
      - {names: ["*Auth"], reach: pure}

  - name: net/rpc, net/textproto, log/syslog
    module: std
    packages: [net/rpc/..., net/textproto, log/syslog]
    reach: remote
    calls:
      - {names: [Dial*], effect: probe}
      - {names: [CanonicalMIMEHeaderKey, MIMEHeader.*, Trim*, Register*], reach: pure}
    errors:
      - {names: [ErrShutdown], matches: [refused]}
      # Its Code is not an HTTP status: in SMTP, 4xx is transient and 5xx permanent.
      - {names: [Error], matches: [opaque]}

  - name: crypto/tls
    module: std
    packages: [crypto/tls]
    reach: pure
    calls:
      - {names: [Dial*, Dialer.Dial*, Conn.Handshake*], reach: remote, effect: probe}
      - {names: [Conn.Read, Conn.Write], reach: remote}
      - {names: [Listen, LoadX509KeyPair, Conn.Close*], reach: local}
    errors:
      - {names: [CertificateVerificationError, RecordHeaderError], class: permanent}

  - name: crypto/x509
    module: std
    packages: [crypto/x509]
    reach: pure
    errors:
      - {names: [UnknownAuthorityError, CertificateInvalidError, HostnameError], class: permanent}

  - name: database/sql
    module: std
    packages: [database/sql]
    reach: remote
    calls:
      - {names: [DB.Exec, DB.Query], effect: sql, query: 1}
      - {names: [DB.ExecContext, DB.QueryContext, Conn.ExecContext, Conn.QueryContext], effect: sql, query: 2}
      - {names: [DB.QueryRow], effect: sql, query: 1, deferred: true}
      - {names: [DB.QueryRowContext, Conn.QueryRowContext], effect: sql, query: 2, deferred: true}
      - {names: [Tx.Exec, Tx.Query], effect: sql, query: 1, transaction: true}
      - {names: [Tx.ExecContext, Tx.QueryContext], effect: sql, query: 2, transaction: true}
      - {names: [Tx.QueryRow], effect: sql, query: 1, transaction: true, deferred: true}
      - {names: [Tx.QueryRowContext], effect: sql, query: 2, transaction: true, deferred: true}
      - {names: [Tx.Commit], effect: commit}
      - {names: [Open, DB.Ping*, Conn.PingContext, DB.Conn], effect: probe}
      - {names: [Stmt.QueryRow*], deferred: true}
      - {names: ["*.Begin*", "*.Prepare*", Row.*, Rows.Err, Rows.Scan], effect: read}
      - {names: [Result.*, Null*.*, Rows.*, Tx.Rollback, "*.Close"], reach: pure}
    errors:
      - {names: [ErrNoRows], class: absent}
      - {names: [ErrConnDone], matches: [refused]}
      - {names: [ErrTxDone], class: contention}

  - name: database/sql/driver
    module: std
    packages: [database/sql/driver]
    reach: remote
    calls:
      - {names: [Driver.Open, Connector.Connect, Pinger.Ping], effect: probe}
      - {names: [Valuer.Value, ValueConverter.*], reach: pure}
    errors:
      - {names: [ErrBadConn, ErrSkip], class: contention}

  - name: context
    module: std
    packages: [context]
    reach: pure
    errors:
      - {names: [Canceled], matches: [canceled]}
      - {names: [DeadlineExceeded], matches: [deadline]}

  - name: os, io/fs
    module: std
    packages: [os, io/fs]
    reach: local
    calls:
      - {names: [Stat, Lstat, Readlink, FindProcess, File.Stat, Root.Stat, Root.Lstat], effect: probe}
      - {names: [Remove*, Rename, StartProcess, Process.*, Root.Remove*, Root.Rename], effect: blunt}
      - {names: [Getenv, LookupEnv, Is*, NewSyscallError, "*Error.*", FileMode.*, FileInfo.*], reach: pure}
    errors:
      - {names: [IsTimeout], matches: [timeout, deadline]}
      - {names: [ErrDeadlineExceeded], matches: [timeout]}
      - {names: [SyscallError], matches: [reset, refused]}
      - {names: [ErrNotExist, IsNotExist, ErrProcessDone], class: absent}
      - {names: [ErrExist, IsExist, ErrClosed], class: contention}
      - {names: [ErrPermission, IsPermission, ErrInvalid], class: permanent}

  - name: os/exec
    module: std
    packages: [os/exec]
    reach: local
    calls:
      - {names: [Cmd.Run, Cmd.Start, Cmd.Wait, Cmd.Output, Cmd.CombinedOutput], effect: blunt}
      - {names: [LookPath], effect: probe}
    errors:
      - {names: [ErrNotFound], class: absent}

  - name: io, bufio
    module: std
    packages: [io, io/ioutil, bufio]
    reach: local
    errors:
      - {names: [EOF, ErrUnexpectedEOF, ErrClosedPipe], matches: [reset]}
      - {names: [ErrShortBuffer, ErrShortWrite, ErrBufferFull], class: contention}

  - name: syscall
    module: std
    packages: [syscall]
    reach: local
    calls: &syscalls
      - {names: [Stat, Lstat, Access, Connect], effect: probe}
      - {names: [Unmount, Unlink*, Rmdir, Rename*, Kill, Exec], effect: blunt}
    errors: &errnos
      - {names: [ECONNRESET, ECONNABORTED, EPIPE, ENETRESET], matches: [reset]}
      - {names: [ECONNREFUSED, EHOSTUNREACH, EHOSTDOWN, ENETUNREACH, ENETDOWN], matches: [refused]}
      - {names: [ETIMEDOUT], matches: [timeout]}
      - names: [EINTR, EAGAIN, EWOULDBLOCK, EBUSY, ETXTBSY, EEXIST, ENOTEMPTY, ERANGE, EOVERFLOW, E2BIG, EMSGSIZE, ENOBUFS, ENOMEM,
          EINPROGRESS, EALREADY, EADDRINUSE, EADDRNOTAVAIL, EDEADLK, ESTALE]
        class: contention
      - {names: [ENOENT, ESRCH, ENXIO, ENODEV, ECHILD], class: absent}
      - {names: [EMFILE, ENFILE, EIO], class: transient}

  - name: golang.org/x/sys/unix
    module: golang.org/x/sys
    packages: [golang.org/x/sys/unix]
    reach: local
    calls: *syscalls
    errors: *errnos

  - {name: golang.org/x/sys, module: golang.org/x/sys, packages: [golang.org/x/sys/...], reach: local}

  - name: encoding/json, encoding/xml, encoding/gob
    module: std
    packages: [encoding/json/..., encoding/xml, encoding/gob]
    reach: pure
    calls:
      - {names: [Unmarshal*, Decoder.Decode*], effect: decode}
    errors:
      - {names: [SyntaxError, UnmarshalTypeError, UnmarshalError], matches: [malformed]}

  - name: path/filepath
    module: std
    packages: [path/filepath]
    reach: pure
    calls:
      - {names: [EvalSymlinks, Glob], reach: local, effect: probe}
      - {names: [Walk*], reach: local}

  - name: time
    module: std
    packages: [time]
    reach: pure
    calls:
      - {names: [Now, Since, Until], effect: fresh}

  - name: crypto/rand
    module: std
    packages: [crypto/rand]
    reach: pure
    calls:
      - {names: [Read, Text, Int, Prime, Reader], effect: fresh}

  - name: math/rand
    module: std
    packages: [math/rand/...]
    reach: pure
    calls:
      - {names: [Int*, Uint*, Float*, N, NormFloat64, ExpFloat64, Perm, Read, Rand.Int*, Rand.Uint*, Rand.*Float*, Rand.Perm, Rand.Read], effect: fresh}

  - name: sync/atomic
    module: std
    packages: [sync/atomic]
    reach: pure
    calls:
      - {names: [Add*, "*.Add"], effect: fresh}

  - name: uuid
    module: std
    packages: [uuid]
    reach: pure
    calls:
      - {names: [New, NewV4, NewV7], effect: fresh}

  - name: the system's other packages
    module: std
    packages: [os/signal, os/user, plugin, debug/..., archive/..., runtime/pprof, runtime/trace]
    reach: local

  - name: fmt, log, runtime/trace
    module: std
    packages: [fmt, log, log/slog, runtime/trace]
    reach: pure
    purpose: logger

  - name: packages that only compute
    module: std
    packages: [bytes, cmp, compress/..., container/..., crypto/..., embed, encoding/..., errors, expvar, flag, fmt, go/..., hash/...,
      html/..., image/..., index/..., iter, log/..., maps, math/..., mime/..., net/http/cookiejar, net/http/httptrace,
      net/http/httputil, net/mail, net/netip, path, reflect, regexp/..., runtime/..., slices, sort, strconv, strings, sync, text/...,
      unicode/..., unique, weak]
    reach: pure
