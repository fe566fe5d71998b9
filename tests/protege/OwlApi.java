import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.function.Supplier;
import java.util.stream.*;
import javax.xml.parsers.DocumentBuilderFactory;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.*;
import org.semanticweb.owlapi.io.*;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;
import org.w3c.dom.*;

/**
 * Does what Protégé does with a file, using the library that Protégé uses.
 *
 * <p>Reads one command a line, with tabs between its arguments. Answers with any number of lines
 * and then "ok" or "failed: ...".
 */
public class OwlApi {
  private static final Map<String, Supplier<OWLDocumentFormat>> FORMATS =
      Map.of(
          "rdfxml", RDFXMLDocumentFormat::new,
          "turtle", TurtleDocumentFormat::new,
          "owlxml", OWLXMLDocumentFormat::new,
          "functional", FunctionalSyntaxDocumentFormat::new,
          "manchester", ManchesterSyntaxDocumentFormat::new,
          "jsonld", RDFJsonLDDocumentFormat::new);

  private OWLOntology ontology;

  public static void main(String[] arguments) throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    var api = new OwlApi();
    for (String line; (line = input.readLine()) != null; ) {
      try {
        api.answer(line.split("\t")).forEach(each -> output.println("- " + oneLine(each)));
        output.println("ok");
      } catch (Exception error) {
        output.println("failed: " + oneLine(error));
      }
    }
  }

  private Stream<?> answer(String[] command) throws Exception {
    switch (command[0]) {
      case "open":
        ontology = open(new File(command[1]));
        return Stream.empty();
      case "save":
        save(FORMATS.get(command[1]).get(), new File(command[2]));
        return Stream.empty();
      case "axioms":
        return ontology.axioms();
      case "individuals":
        return ontology.individualsInSignature();
      case "violations":
        return violations();
      default:
        throw new IllegalArgumentException(command[0]);
    }
  }

  /** Imports resolve by the catalog beside the file, and by nothing else. */
  private static OWLOntology open(File file) throws Exception {
    var locations = new HashMap<String, IRI>();
    var catalog = new File(file.getParentFile(), "catalog-v001.xml");
    if (catalog.exists()) {
      var builder = DocumentBuilderFactory.newInstance().newDocumentBuilder();
      NodeList entries = builder.parse(catalog).getElementsByTagName("uri");
      for (int at = 0; at < entries.getLength(); at++) {
        var entry = (Element) entries.item(at);
        var target = new File(file.getParentFile(), entry.getAttribute("uri"));
        locations.put(entry.getAttribute("name"), IRI.create(target));
      }
    }
    var manager = OWLManager.createOWLOntologyManager();
    OWLOntologyIRIMapper offline =
        iri -> locations.getOrDefault(iri.toString(), IRI.create(new File(catalog, "no-entry")));
    manager.getIRIMappers().set(offline);
    // A repair would hide the fault from the profile check.
    manager.getOntologyConfigurator().withRepairIllegalPunnings(false);
    return manager.loadOntologyFromOntologyDocument(file);
  }

  private void save(OWLDocumentFormat format, File file) throws Exception {
    var original = ontology.getFormat();
    if (format.isPrefixOWLDocumentFormat() && original.isPrefixOWLDocumentFormat()) {
      format.asPrefixOWLDocumentFormat().copyPrefixesFrom(original.asPrefixOWLDocumentFormat());
    }
    ontology.saveOntology(format, IRI.create(file));
  }

  /** What puts the imports closure outside OWL 2 DL, and the triples that became no axiom. */
  private Stream<?> violations() throws Exception {
    var merged =
        OWLManager.createOWLOntologyManager()
            .createOntology(
                ontology.importsClosure().flatMap(OWLOntology::axioms), IRI.create("urn:merged"));
    Stream<RDFTriple> unparsed =
        ontology.getFormat().getOntologyLoaderMetaData().stream()
            .flatMap(OWLOntologyLoaderMetaData::getUnparsedTriples);
    // The profile check overlooks a property of two kinds that no axiom uses.
    var seen = new HashSet<IRI>();
    var punned = merged.signature().filter(e -> e instanceof OWLProperty && !seen.add(e.getIRI()));
    return Stream.<Stream<?>>of(
            new OWL2DLProfile().checkOntology(merged).getViolations().stream(),
            punned.map(property -> "Illegal punning: " + property),
            unparsed.map(triple -> "Unparsed triple: " + triple))
        .flatMap(each -> each);
  }

  private static String oneLine(Object value) {
    return value.toString().replace("\r", "\\r").replace("\n", "\\n");
  }
}
