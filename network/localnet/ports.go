package localnet

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
)

const loopback = "127.0.0.1"

func address(port int) string { return net.JoinHostPort(loopback, strconv.Itoa(port)) }

// freePorts picks from below the range that systems give to outgoing
// connections, so that the ports are still free after a restart.
func freePorts(count int) ([]int, error) {
	const lowest, span = 20000, 10000
	var (
		ports []int
		err   error
	)
	for _, offset := range rand.Perm(span) {
		if err = checkFree(lowest + offset); err == nil {
			ports = append(ports, lowest+offset)
		}
		if len(ports) == count {
			return ports, nil
		}
	}
	return nil, fmt.Errorf("no free ports on %s: %w", loopback, err)
}

func checkFree(port int) error {
	listener, err := net.Listen("tcp", address(port))
	if err != nil {
		return err
	}
	return listener.Close()
}

// requirePorts names all the ports that nodes need and cannot have.
func requirePorts(nodes []Node) error {
	var faults, ports []string
	for _, node := range nodes {
		for _, port := range []int{node.Port, node.AdminPort} {
			if port == 0 {
				continue
			}
			if err := checkFree(port); err != nil {
				faults, ports = append(faults, fmt.Sprintf("%s needs port %d: %v", node.Name, port, err)), append(ports, strconv.Itoa(port))
			}
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return fmt.Errorf(`another program holds a port of the local network:
  %s
The channel's configuration fixes the ports, and the data is intact. Stop that program, and run 'sealbook network up' again.
'lsof -nP -iTCP:%s' names it. If it is the network of a copy of this home, run 'sealbook network down' there`,
		strings.Join(faults, "\n  "), strings.Join(ports, ","))
}
