//go:build unix

package apply

import (
	"os"
	"syscall"
)

// keepOwner gives a new file the owner of the one that it replaces, which matters when root fixes a user's checkout.
func keepOwner(file *os.File, replaced os.FileInfo) {
	if stat, ok := replaced.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // others may not give a file away, and keep it as editors do
	}
}
