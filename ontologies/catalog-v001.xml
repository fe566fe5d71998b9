<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<catalog prefer="public" xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
    <uri name="https://w3id.org/faultlore/core" uri="core.ttl"/>
    <uri name="https://w3id.org/faultlore/fmea" uri="fmea.ttl"/>
    <uri name="https://w3id.org/faultlore/site" uri="site.ttl"/>
    <uri name="https://w3id.org/faultlore/corrections" uri="corrections.ttl"/>
    <uri name="https://w3id.org/faultlore/fmea-language" uri="fmea-language.ttl"/>
    <uri name="https://w3id.org/faultlore/fmea-phrases" uri="fmea-phrases.ttl"/>
    <uri name="https://w3id.org/faultlore/columns" uri="columns.ttl"/>
    <uri name="https://w3id.org/faultlore/fmea-columns" uri="fmea-columns.ttl"/>
</catalog>
