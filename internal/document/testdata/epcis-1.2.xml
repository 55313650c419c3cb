<?xml version="1.0"?>
<e:EPCISDocument xmlns:e="urn:epcglobal:epcis:xsd:1" xmlns:x="https://haitong.example/ns" schemaVersion="1.2" creationDate="2026-03-14T08:00:00Z">
  <EPCISHeader><extension><EPCISMasterData><VocabularyList>
    <Vocabulary type="urn:epcglobal:epcis:vtype:Location"><VocabularyElementList>
      <VocabularyElement id="urn:epc:id:sgln:6901234.00001.0">
        <attribute id="urn:epcglobal:cbv:mda#name">Haitong Works</attribute>
        <attribute id="urn:epcglobal:cbv:mda#streetAddressOne">188 Chunxiao Avenue</attribute>
        <attribute id="urn:epcglobal:cbv:mda#countryCode">CN</attribute>
      </VocabularyElement>
    </VocabularyElementList></Vocabulary>
  </VocabularyList></EPCISMasterData></extension></EPCISHeader>
  <EPCISBody><EventList><ObjectEvent>
    <eventTime>2026-03-14T07:30:00+08:00</eventTime>
    <eventTimeZoneOffset>+08:00</eventTimeZoneOffset>
    <epcList><epc>urn:epc:id:sscc:6901234.0000000017</epc></epcList>
    <action>OBSERVE</action>
    <bizStep>urn:epcglobal:cbv:bizstep:shipping</bizStep>
    <bizTransactionList>
      <bizTransaction type="urn:epcglobal:cbv:btt:po">urn:epcglobal:cbv:bt:5012345000008:7731</bizTransaction>
    </bizTransactionList>
    <x:driverName>Liu Yang</x:driverName>
  </ObjectEvent></EventList></EPCISBody>
</e:EPCISDocument>
