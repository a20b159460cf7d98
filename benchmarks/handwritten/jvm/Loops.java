package loops;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import loops.PeopleOuterClass.Home;
import loops.PeopleOuterClass.People;
import loops.PeopleOuterClass.Person;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Loops as a Java programmer would write them, beside protoc's code for people.proto. */
@State(Scope.Thread)
@SuppressWarnings("unchecked")
public class Loops {
  public static class Place {
    public String city;
    public int zip;
  }

  public static class Entry {
    public int id;
    public String name;
    public boolean active;
    public double score;
    public String about;
    public List<String> tags;
    public Place home;
  }

  public static class Directory {
    public List<Entry> people;
  }

  @Param("")
  public String payload;

  private final ObjectReader reader = new ObjectMapper().readerFor(Directory.class);
  private final ObjectWriter writer = new ObjectMapper().writerFor(Directory.class);
  private Map<String, List<Map<String, Object>>> plain;
  private byte[] json;
  private byte[] protobuf;

  @Setup
  public void load() throws IOException {
    json = Files.readAllBytes(Path.of(payload));
    plain = new ObjectMapper().readValue(json, Map.class);
    protobuf = protobuf_build_encode();
    System.gc();
  }

  @Benchmark
  public void jackson_decode_read(Blackhole hole) throws IOException {
    for (Entry entry : reader.<Directory>readValue(json).people) {
      hole.consume(entry.id + entry.score + entry.home.zip);
      hole.consume(entry.active);
      hole.consume(entry.name);
      hole.consume(entry.about);
      hole.consume(entry.home.city);
      for (String tag : entry.tags) {
        hole.consume(tag);
      }
    }
  }

  @Benchmark
  public byte[] jackson_build_encode() throws IOException {
    Directory directory = new Directory();
    directory.people = new ArrayList<>();
    for (Map<String, Object> person : plain.get("people")) {
      Map<String, Object> home = (Map<String, Object>) person.get("home");
      Entry entry = new Entry();
      entry.id = (Integer) person.get("id");
      entry.name = (String) person.get("name");
      entry.active = (Boolean) person.get("active");
      entry.score = (Double) person.get("score");
      entry.about = (String) person.get("about");
      entry.tags = new ArrayList<>((List<String>) person.get("tags"));
      entry.home = new Place();
      entry.home.city = (String) home.get("city");
      entry.home.zip = (Integer) home.get("zip");
      directory.people.add(entry);
    }
    return writer.writeValueAsBytes(directory);
  }

  @Benchmark
  public void protobuf_decode_read(Blackhole hole) throws IOException {
    for (Person person : People.parseFrom(protobuf).getPeopleList()) {
      hole.consume(person.getId() + person.getScore() + person.getHome().getZip());
      hole.consume(person.getActive());
      hole.consume(person.getName());
      hole.consume(person.getAbout());
      hole.consume(person.getHome().getCity());
      for (String tag : person.getTagsList()) {
        hole.consume(tag);
      }
    }
  }

  @Benchmark
  public byte[] protobuf_build_encode() {
    People.Builder people = People.newBuilder();
    for (Map<String, Object> person : plain.get("people")) {
      Map<String, Object> home = (Map<String, Object>) person.get("home");
      people.addPeople(
          Person.newBuilder()
              .setId((Integer) person.get("id"))
              .setName((String) person.get("name"))
              .setActive((Boolean) person.get("active"))
              .setScore((Double) person.get("score"))
              .setAbout((String) person.get("about"))
              .addAllTags((List<String>) person.get("tags"))
              .setHome(
                  Home.newBuilder()
                      .setCity((String) home.get("city"))
                      .setZip((Integer) home.get("zip"))));
    }
    return people.build().toByteArray();
  }
}
