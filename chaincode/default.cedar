// The owner and the parties to the trade see everything.
permit (principal, action == Action::"open", resource)
when { principal in [Role::"owner", Role::"buyer", Role::"seller", Role::"auditor"] };

// A carrier sees names, places, contacts, dates, quantities and shipping identifiers.
permit (principal in Role::"carrier", action == Action::"open", resource)
when {
  [
    "PERSON", "ORGANIZATION",
    "LOCATION", "ADDRESS", "GEO_COORDINATE",
    "PHONE_NUMBER", "EMAIL_ADDRESS",
    "DATE_TIME", "QUANTITY",
    "DOCUMENT_NUMBER", "CONTAINER_NUMBER", "GS1_ID", "LICENSE_PLATE"
  ].contains(resource.type)
};

// A bank sees organisations, money, payment details, dates and document numbers.
permit (principal in Role::"bank", action == Action::"open", resource)
when {
  [
    "ORGANIZATION", "MONEY",
    "IBAN_CODE", "BIC", "BANK_ACCOUNT", "CREDIT_CARD",
    "DATE_TIME", "DOCUMENT_NUMBER"
  ].contains(resource.type)
};

// Those two see the text between entities only if it was submitted with --share-body.
permit (principal, action == Action::"open", resource == Type::"BODY")
when { resource.shareBody && principal in [Role::"carrier", Role::"bank"] };
