package ccaas

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"sealbook/internal/durable"
)

// BuilderSteps are the programs that a peer looks for in an external builder's bin folder.
var BuilderSteps = []string{"detect", "build", "release"}

// RunBuilder does one of the [BuilderSteps], with the arguments that the peer
// gives it. Nothing is built: the package's connection file only has to get to
// where the peer reads it.
func RunBuilder(step string, args []string) error {
	switch {
	case step == "detect" && len(args) == 2:
		return detect(args[1])
	case step == "build" && len(args) == 3:
		return copyConnection(args[0], args[2])
	case step == "release" && len(args) == 2:
		return copyConnection(args[0], filepath.Join(args[1], "chaincode", "server"))
	}
	return fmt.Errorf("%s with %d arguments is not a step of an external builder", step, len(args))
}

func detect(metadataDir string) error {
	data, err := os.ReadFile(filepath.Join(metadataDir, metadataFile))
	if err != nil {
		return err
	}
	var m metadata
	if err := json.Unmarshal(data, &m); err != nil {
		return err
	}
	if m.Type != packageType {
		return fmt.Errorf("the package's type is %q, not %q", m.Type, packageType)
	}
	return nil
}

func copyConnection(from, to string) error {
	data, err := os.ReadFile(filepath.Join(from, connectionFile))
	if err != nil {
		return err
	}
	return durable.WriteFile(filepath.Join(to, connectionFile), data)
}
