<?xml version="1.0" encoding="UTF-8"?>
<!-- Exported by oliver@northgate.example -->
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
         xmlns:a="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
         xmlns:b="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
  <b:CustomizationID>urn:cen.eu:en16931:2017</b:CustomizationID>
  <b:ID>INV-2026-04817</b:ID>
  <b:IssueDate>2026-03-12</b:IssueDate>
  <b:InvoiceTypeCode>380</b:InvoiceTypeCode>
  <b:Note><![CDATA[Ring <Oliver> first]]></b:Note>
  <a:AdditionalDocumentReference>
    <b:ID>PACK-1</b:ID>
    <a:Attachment>
      <b:EmbeddedDocumentBinaryObject mimeCode="text/plain" filename="list.txt">UGFja2luZyBsaXN0</b:EmbeddedDocumentBinaryObject>
    </a:Attachment>
  </a:AdditionalDocumentReference>
  <a:AccountingSupplierParty>
    <a:Party>
      <b:EndpointID schemeID="0088">4012345000009</b:EndpointID>
      <a:PartyName><b:Name>M&#252;ller &amp; <![CDATA[Söhne]]></b:Name></a:PartyName>
      <a:PostalAddress>
        <b:StreetName>Hafenweg 7</b:StreetName>
        <b:CityName>Bremen</b:CityName>
        <a:Country><b:IdentificationCode>DE</b:IdentificationCode></a:Country>
      </a:PostalAddress>
      <a:PartyTaxScheme>
        <b:CompanyID>DE123456788</b:CompanyID>
        <a:TaxScheme><b:ID>VAT</b:ID></a:TaxScheme>
      </a:PartyTaxScheme>
      <a:Contact><b:Name>Greta Holm</b:Name><b:Telephone>0421 555 0100</b:Telephone></a:Contact>
    </a:Party>
  </a:AccountingSupplierParty>
  <a:PaymentMeans>
    <b:PaymentMeansCode name="Credit transfer">30</b:PaymentMeansCode>
    <a:PayeeFinancialAccount><b:ID>DE89370400440532013000</b:ID></a:PayeeFinancialAccount>
  </a:PaymentMeans>
  <a:InvoiceLine>
    <b:ID>1</b:ID>
    <b:InvoicedQuantity unitCode="C62">1200</b:InvoicedQuantity>
    <a:Item><b:Name>Impeller</b:Name></a:Item>
    <a:Price><b:PriceAmount currencyID="EUR">18.50</b:PriceAmount></a:Price>
  </a:InvoiceLine>
  <a:InvoiceLine>
    <b:ID>2</b:ID>
    <a:Price><b:PriceAmount currencyID="EUR">64.00</b:PriceAmount></a:Price>
  </a:InvoiceLine>
</Invoice>
