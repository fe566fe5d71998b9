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
    <uri name="https://w3id.org/faultlore/extraction" uri="extraction.ttl"/>
    <uri name="https://w3id.org/faultlore/functions" uri="functions.ttl"/>
    <uri name="https://w3id.org/faultlore/work-orders" uri="work-orders.ttl"/>
    <uri name="https://w3id.org/faultlore/failure-modes" uri="failure-modes.ttl"/>
    <uri name="https://w3id.org/faultlore/compressor" uri="compressor.ttl"/>
    <uri name="https://w3id.org/faultlore/procedures" uri="procedures.ttl"/>
    <uri name="https://w3id.org/faultlore/record-columns" uri="record-columns.ttl"/>
    <uri name="https://w3id.org/faultlore/work-order-language" uri="work-order-language.ttl"/>
    <uri name="https://w3id.org/faultlore/manual-language" uri="manual-language.ttl"/>
    <uri name="https://w3id.org/faultlore/names" uri="names.ttl"/>
    <uri name="https://w3id.org/faultlore/questions" uri="questions.ttl"/>
    <uri name="https://w3id.org/faultlore/mfpo" uri="mfpo.ttl"/>
    <uri name="https://w3id.org/faultlore/event-columns" uri="event-columns.ttl"/>
    <uri name="https://w3id.org/faultlore/cross-source" uri="cross-source.ttl"/>
    <uri name="https://w3id.org/faultlore/occurrence" uri="occurrence.ttl"/>
</catalog>
