package backup

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"

	"filippo.io/age"
)

const (
	// formatName is the gzip header's comment, which marks and versions a backup.
	formatName = "sealbook backup 1"
	// originField names the gzip header's one extra field (RFC 1952, 2.3.1.1),
	// which holds the path of the home. The first backups lack it.
	originField = "SH"

	ageMagic = "age-encryption.org/"
	// maxWorkFactor bounds scrypt at 1 GiB. age writes 18.
	maxWorkFactor = 20
)

var (
	// ErrDamaged means that a file is not a whole backup.
	ErrDamaged = errors.New("the backup is cut short or damaged")
	// ErrEncrypted means that a backup needs a passphrase, and none was given.
	ErrEncrypted = errors.New("the backup is encrypted")
	// ErrPassphrase means that the passphrase does not open a backup.
	ErrPassphrase = errors.New("the passphrase does not open the backup")

	errNotBackup = errors.New("not a backup that this version of Sealbook can read; 'sealbook backup' writes one")
)

func newHeader(origin string) gzip.Header {
	const unknownOS = 255
	field := binary.LittleEndian.AppendUint16([]byte(originField), uint16(len(origin)))
	return gzip.Header{Comment: formatName, Extra: append(field, origin...), OS: unknownOS}
}

// originOf returns the path of the home that was backed up, or "".
func originOf(header gzip.Header) string {
	field, ok := bytes.CutPrefix(header.Extra, []byte(originField))
	if !ok || len(field) < 2 {
		return ""
	}
	return string(field[2:])
}

// Encrypt returns a writer that puts a backup under a passphrase, as a file
// that the age program opens too. Close completes it.
func Encrypt(w io.Writer, passphrase string) (io.WriteCloser, error) {
	recipient, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return nil, err
	}
	return age.Encrypt(w, recipient)
}

// unpack returns the tar stream of a backup, which may be encrypted.
func unpack(r io.Reader, passphrase string) (*gzip.Reader, error) {
	buffered := bufio.NewReader(r)
	r, unreadable := buffered, errNotBackup
	if head, _ := buffered.Peek(len(ageMagic)); string(head) == ageMagic {
		var err error
		if r, err = decrypt(buffered, passphrase); err != nil {
			return nil, err
		}
		unreadable = ErrDamaged
	}
	zip, err := gzip.NewReader(r)
	if err != nil || zip.Comment != formatName {
		return nil, unreadable
	}
	return zip, nil
}

func decrypt(r io.Reader, passphrase string) (io.Reader, error) {
	key, err := age.NewScryptIdentity(passphrase)
	if err != nil {
		return nil, ErrEncrypted
	}
	key.SetMaxWorkFactor(maxWorkFactor)
	plain, err := age.Decrypt(r, key)
	switch {
	case errors.Is(err, age.ErrIncorrectIdentity):
		return nil, ErrPassphrase
	case err != nil:
		return nil, ErrDamaged // age's own message may quote the file.
	}
	return plain, nil
}
