package presidio

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// An Operator says what becomes of the values of one type.
type Operator struct {
	Type        string  `json:"type"`
	NewValue    string  `json:"new_value"`
	MaskingChar *string `json:"masking_char"`
	CharsToMask *int    `json:"chars_to_mask"`
	FromEnd     Flag    `json:"from_end"`
	HashType    string  `json:"hash_type"`
	Salt        *string `json:"salt"`
	Key         string  `json:"key"`
}

type operation func(op Operator, value string) (string, error)

var (
	anonymizers = map[string]operation{
		"replace": func(op Operator, _ string) (string, error) { return op.NewValue, nil },
		"redact":  func(Operator, string) (string, error) { return "", nil },
		"mask":    Operator.mask,
		"hash":    Operator.hash,
		"encrypt": Operator.encrypt,
		"keep":    Operator.keep,
	}
	deanonymizers = map[string]operation{"decrypt": Operator.decrypt, "deanonymize_keep": Operator.keep}
)

// Anonymizers lists the operators of [Anonymize].
func Anonymizers() []string { return slices.Sorted(maps.Keys(anonymizers)) }

// Deanonymizers lists the operators of [Deanonymize].
func Deanonymizers() []string { return slices.Sorted(maps.Keys(deanonymizers)) }

func (op Operator) apply(known map[string]operation, entityType, value string) (string, error) {
	if op.Type == "" {
		return "", RequestError("Invalid input, operator config must contain operator_name")
	}
	operate, ok := known[op.Type]
	if !ok {
		return "", faultf("Invalid operator class '%.40s'.", op.Type)
	}
	op.NewValue = cmp.Or(op.NewValue, "<"+entityType+">")
	return operate(op, value)
}

func (Operator) keep(value string) (string, error) { return value, nil }

func (op Operator) mask(value string) (string, error) {
	switch {
	case op.MaskingChar == nil:
		return "", RequestError("Expected parameter masking_char")
	case utf8.RuneCountInString(*op.MaskingChar) > 1:
		return "", RequestError("Invalid input, masking_char must be a character")
	case op.CharsToMask == nil:
		return "", RequestError("Expected parameter chars_to_mask")
	}
	chars := []rune(value)
	n := min(max(*op.CharsToMask, 0), len(chars))
	mask := strings.Repeat(*op.MaskingChar, n)
	if op.FromEnd {
		return string(chars[:len(chars)-n]) + mask, nil
	}
	return mask + string(chars[n:]), nil
}

// hash salts each value at random unless it is given a salt: a bare hash of a name or number is soon guessed.
func (op Operator) hash(value string) (string, error) {
	const leastSalt = 16
	salt := rand.Text()
	if op.Salt != nil {
		if salt = *op.Salt; len(salt) < leastSalt {
			return "", faultf("Salt must be at least 16 bytes (128 bits). Provided salt is %d bytes.", len(salt))
		}
	}
	switch op.HashType {
	case "", "sha256":
		return fmt.Sprintf("%x", sha256.Sum256([]byte(value+salt))), nil
	case "sha512":
		return fmt.Sprintf("%x", sha512.Sum512([]byte(value+salt))), nil
	}
	return "", faultf("Parameter hash_type value %.40s is not in range of values ['sha256', 'sha512']", op.HashType)
}

func (op Operator) cipher() (cipher.Block, error) {
	if op.Key == "" {
		return nil, RequestError("Expected parameter key")
	}
	block, err := aes.NewCipher([]byte(op.Key))
	if err != nil {
		return nil, RequestError("Invalid input, key must be of length 128, 192 or 256 bits")
	}
	return block, nil
}

// encrypt writes Presidio's format, so that either side decrypts what the other
// encrypted: an IV and AES-CBC with PKCS #7 padding, in URL-safe base64.
func (op Operator) encrypt(value string) (string, error) {
	block, err := op.cipher()
	if err != nil {
		return "", err
	}
	padding := aes.BlockSize - len(value)%aes.BlockSize
	message := slices.Concat(make([]byte, aes.BlockSize), []byte(value), bytes.Repeat([]byte{byte(padding)}, padding))
	iv, body := message[:aes.BlockSize], message[aes.BlockSize:]
	rand.Read(iv)
	cipher.NewCBCEncrypter(block, iv).CryptBlocks(body, body)
	return base64.URLEncoding.EncodeToString(message), nil
}

func (op Operator) decrypt(value string) (string, error) {
	const errUndecryptable RequestError = "Invalid input, a value was not encrypted with this key"
	block, err := op.cipher()
	if err != nil {
		return "", err
	}
	// Earlier releases of Presidio wrote the standard alphabet.
	value = strings.ReplaceAll(strings.ReplaceAll(value, "+", "-"), "/", "_")
	message, err := base64.URLEncoding.DecodeString(value)
	if err != nil || len(message) < 2*aes.BlockSize || len(message)%aes.BlockSize != 0 {
		return "", errUndecryptable
	}
	iv, body := message[:aes.BlockSize], message[aes.BlockSize:]
	cipher.NewCBCDecrypter(block, iv).CryptBlocks(body, body)
	padding := body[len(body)-1]
	plain, padded := bytes.CutSuffix(body, bytes.Repeat([]byte{padding}, int(padding)))
	if !padded || padding == 0 || padding > aes.BlockSize || !utf8.Valid(plain) {
		return "", errUndecryptable
	}
	return string(plain), nil
}
