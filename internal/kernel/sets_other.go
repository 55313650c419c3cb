//go:build !amd64 && !arm64

package kernel

// supported lists the sets that this processor runs, fastest first.
func supported() []set { return []set{portable} }
