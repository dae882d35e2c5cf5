//go:build linux && !amd64 && !arm64

package supervisor

// auditArch is zero where the filter has not been worked out.
const auditArch = 0

var olderTraps []trap
