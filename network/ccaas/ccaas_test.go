package ccaas

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	lifecycle "github.com/hyperledger/fabric-admin-sdk/pkg/chaincode"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/protobuf/proto"
)

// install does with a package what a peer does, and returns the connection that the peer ends up with.
func install(t *testing.T, dir string) (c connection) {
	archive, err := os.ReadFile(filepath.Join(dir, PackageFile))
	require.NoError(t, err)
	meta, source, built, released := t.TempDir(), t.TempDir(), t.TempDir(), t.TempDir()
	extract(t, archive, meta)
	code, err := os.ReadFile(filepath.Join(meta, "code.tar.gz"))
	require.NoError(t, err)
	extract(t, code, source)

	require.NoError(t, RunBuilder("detect", []string{source, meta}))
	require.NoError(t, RunBuilder("build", []string{source, meta, built}))
	require.NoError(t, RunBuilder("release", []string{built, released}))
	data, err := os.ReadFile(filepath.Join(released, "chaincode/server/connection.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &c))
	return c
}

func extract(t *testing.T, archive []byte, dir string) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	require.NoError(t, err)
	for r := tar.NewReader(unzipped); ; {
		header, err := r.Next()
		if err == io.EOF {
			return
		}
		require.NoError(t, err)
		data, err := io.ReadAll(r)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, header.Name), data, 0o600))
	}
}

// register connects as a peer, and returns the id under which the server announces itself.
func register(t *testing.T, server connection, client *connection) (string, error) {
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	config.RootCAs.AppendCertsFromPEM([]byte(server.RootCert))
	if client != nil {
		pair, err := tls.X509KeyPair([]byte(client.ClientCert), []byte(client.ClientKey))
		require.NoError(t, err)
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	}
	conn, err := grpc.NewClient(server.Address, grpc.WithTransportCredentials(credentials.NewTLS(config)))
	require.NoError(t, err)
	defer conn.Close()
	stream, err := peer.NewChaincodeClient(conn).Connect(t.Context())
	if err != nil {
		return "", err
	}
	message, err := stream.Recv()
	if err != nil {
		return "", err
	}
	var id peer.ChaincodeID
	err = proto.Unmarshal(message.GetPayload(), &id)
	return id.GetName(), err
}

func TestOnlyTheHolderOfThePackageReachesTheServer(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := listener.Addr().String()
	require.NoError(t, listener.Close())
	ours, theirs := filepath.Join(t.TempDir(), "org1"), filepath.Join(t.TempDir(), "org2")
	id, err := WritePackage(ours, address)
	require.NoError(t, err)
	_, err = WritePackage(theirs, address)
	require.NoError(t, err)
	go Server{Address: address, Org: "org1", Dir: filepath.Join(ours, ServerDir)}.ListenAndServe()

	own, other := install(t, ours), install(t, theirs)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		announced, err := register(t, own, &own)
		assert.NoError(c, err)
		assert.Equal(c, id, announced)
	}, time.Minute, 20*time.Millisecond)
	_, err = register(t, own, &other)
	assert.Error(t, err, "another organisation's peer")
	_, err = register(t, own, nil)
	assert.Error(t, err, "a client without a certificate")
}

func TestPackage(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "package")
	id, err := WritePackage(dir, "chaincode.example.com:9999")
	require.NoError(t, err)
	f, err := os.Open(filepath.Join(dir, PackageFile))
	require.NoError(t, err)
	defer f.Close()
	fabrics, err := lifecycle.PackageID(f)
	require.NoError(t, err)
	assert.Equal(t, fabrics, id)

	_, err = WritePackage(dir, "chaincode.example.com:9999")
	assert.ErrorIs(t, err, fs.ErrExist)
	_, err = WritePackage(t.TempDir(), ":9999")
	assert.ErrorContains(t, err, "not HOST:PORT")
}

func TestBuilderLeavesOtherPackagesAlone(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, metadataFile), []byte(`{"type": "golang"}`), 0o600))
	assert.ErrorContains(t, RunBuilder("detect", []string{dir, dir}), "golang")
}
