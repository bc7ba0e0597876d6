#include "transports/socket/dialect.h"

#include "transports/failures.h"
#include "transports/framing/frames.h"

namespace outvote::sockets {
namespace {

class PlainDialect final : public Dialect {
 public:
  explicit PlainDialect(std::endian order) : order_(order) {}

  Answer ask(Target& target, StepView step) override {
    if (step.verb != Verb::run) {
      return {Status::skip, "a plain socket has only `run`; other verbs need framing = \"binary\""};
    }
    return {Status::ok, target.transact(step.payload, order_)};
  }

 private:
  std::endian order_;
};

class FramedDialect final : public Dialect {
 public:
  Answer ask(Target& target, StepView step) override {
    Bytes request;
    append_request(request, Framing::binary, ++id_, step);
    target.send(request);
    const Bytes bytes = target.receive(FrameHeader::size);
    const FrameHeader header = FrameHeader::read(bytes);
    if (header.id != id_ || header.code > static_cast<std::uint32_t>(Status::crash)) {
      throw Halt{Status::crash, "sent a frame with a wrong id or status: " + to_hex(bytes)};
    }
    return Answer::copy_of(
        answer_in_reply(static_cast<Status>(header.code), target.receive_body(header.length)));
  }

 private:
  std::uint32_t id_ = 0;
};

}  // namespace

std::unique_ptr<Dialect> make_plain_dialect(std::endian order) {
  return std::make_unique<PlainDialect>(order);
}

std::unique_ptr<Dialect> make_framed_dialect() {
  return std::make_unique<FramedDialect>();
}

}  // namespace outvote::sockets
