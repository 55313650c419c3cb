// Package entity holds the vocabulary that the parsers, the detector, the
// sealer and the contract share.
package entity

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The built-in entity types. They have Presidio's names where it has one.
const (
	Person        = "PERSON"
	Organization  = "ORGANIZATION"
	Location      = "LOCATION"
	Address       = "ADDRESS"
	GeoCoordinate = "GEO_COORDINATE"
	PhoneNumber   = "PHONE_NUMBER"
	EmailAddress  = "EMAIL_ADDRESS"
	URL           = "URL"
	IPAddress     = "IP_ADDRESS"

	Money    = "MONEY"
	Quantity = "QUANTITY"
	Percent  = "PERCENT"
	DateTime = "DATE_TIME"

	IBAN        = "IBAN_CODE"
	BIC         = "BIC"
	BankAccount = "BANK_ACCOUNT"
	CreditCard  = "CREDIT_CARD"

	NationalID      = "NATIONAL_ID"
	USSSN           = "US_SSN"
	TaxID           = "TAX_ID"
	CompanyID       = "COMPANY_ID"
	DocumentNumber  = "DOCUMENT_NUMBER"
	ContainerNumber = "CONTAINER_NUMBER"
	GS1ID           = "GS1_ID"
	LicensePlate    = "LICENSE_PLATE"
	Credential      = "CREDENTIAL"

	// Attachment is a file embedded in a document. It may hold anything, so it
	// is sealed whole under a key of its own.
	Attachment = "ATTACHMENT"
)

// Body names the key that seals all of a record that is not an entity.
const Body = "BODY"

// Builtin lists the built-in entity types, without [Body].
func Builtin() []string {
	return []string{
		Person, Organization, Location, Address, GeoCoordinate, PhoneNumber, EmailAddress, URL, IPAddress,
		Money, Quantity, Percent, DateTime,
		IBAN, BIC, BankAccount, CreditCard,
		NationalID, USSSN, TaxID, CompanyID, DocumentNumber, ContainerNumber, GS1ID, LicensePlate, Credential,
		Attachment,
	}
}

// MaxTypes bounds the types of one detector, and so of one document.
const MaxTypes = 255

// ValidType reports whether name can be an entity type: up to 64 letters,
// digits and the marks _ . / -, and not [Body].
func ValidType(name string) bool {
	for i, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsNumber(r) && (i == 0 || !strings.ContainsRune("_./-", r)) {
			return false
		}
	}
	return name != "" && name != Body && utf8.RuneCountInString(name) <= 64
}
