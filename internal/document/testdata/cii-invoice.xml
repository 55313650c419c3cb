<?xml version="1.0" encoding="UTF-8"?>
<rsm:CrossIndustryInvoice xmlns:rsm="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
    xmlns="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100"
    xmlns:udt="urn:un:unece:uncefact:data:standard:UnqualifiedDataType:100">
  <rsm:ExchangedDocument>
    <ID>RE-2026-118</ID>
    <TypeCode>380</TypeCode>
    <IssueDateTime><udt:DateTimeString format="102">20260312</udt:DateTimeString></IssueDateTime>
  </rsm:ExchangedDocument>
  <rsm:SupplyChainTradeTransaction>
    <ApplicableHeaderTradeAgreement>
      <SellerTradeParty>
        <Name>Weser Guss</Name>
        <DefinedTradeContact>
          <PersonName>Greta Holm</PersonName>
          <EmailURIUniversalCommunication><URIID>greta@weser.example</URIID></EmailURIUniversalCommunication>
        </DefinedTradeContact>
        <PostalTradeAddress>
          <PostcodeCode>28217</PostcodeCode><LineOne>Hafenweg 7</LineOne><CountryID>DE</CountryID>
        </PostalTradeAddress>
        <SpecifiedTaxRegistration><ID schemeID="FC">60/123/45678</ID></SpecifiedTaxRegistration>
      </SellerTradeParty>
    </ApplicableHeaderTradeAgreement>
    <ApplicableHeaderTradeSettlement>
      <SpecifiedTradeSettlementPaymentMeans>
        <PayeePartyCreditorFinancialAccount><ProprietaryID>532013000</ProprietaryID></PayeePartyCreditorFinancialAccount>
      </SpecifiedTradeSettlementPaymentMeans>
      <SpecifiedTradeSettlementHeaderMonetarySummation>
        <DuePayableAmount>529.87</DuePayableAmount>
      </SpecifiedTradeSettlementHeaderMonetarySummation>
    </ApplicableHeaderTradeSettlement>
  </rsm:SupplyChainTradeTransaction>
</rsm:CrossIndustryInvoice>
