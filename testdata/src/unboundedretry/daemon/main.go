// Daemon cannot go on without its connection, so giving up ends it.
package main

import (
	"net"
	"time"
)

func main() {
	var conn net.Conn
	for { // want "unboundedretry"
		var err error
		if conn, err = net.Dial("tcp", "localhost:5672"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	defer conn.Close()
}
