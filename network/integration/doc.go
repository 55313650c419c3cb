// Package integration holds the tests and the benchmark that run on real
// Hyperledger Fabric. They are skipped unless its peer and orderer are on PATH.
package integration
