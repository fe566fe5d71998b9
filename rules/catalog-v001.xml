<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<catalog prefer="public" xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
    <uri name="https://w3id.org/faultlore/core" uri="../ontologies/core.ttl"/>
    <uri name="https://w3id.org/faultlore/fmea" uri="../ontologies/fmea.ttl"/>
    <uri name="https://w3id.org/faultlore/extraction" uri="../ontologies/extraction.ttl"/>
    <uri name="https://w3id.org/faultlore/compressor" uri="../ontologies/compressor.ttl"/>
    <uri name="https://w3id.org/faultlore/mfpo" uri="../ontologies/mfpo.ttl"/>
    <uri name="https://w3id.org/faultlore/functions" uri="../ontologies/functions.ttl"/>
    <uri name="https://w3id.org/faultlore/failure-modes" uri="../ontologies/failure-modes.ttl"/>
    <uri name="https://w3id.org/faultlore/cross-source" uri="../ontologies/cross-source.ttl"/>
</catalog>
