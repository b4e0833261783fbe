// A camera that a test directs. A file cannot obey the arrow, whose direction the server draws at random.
(() => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
  const pen = canvas.getContext("2d");
  const puppet = (window.puppet = { plugged: true, acts: null, tracks: [] });
  let state = "";
  let sent = 0; // frames in this state: a head that moved by the clock would jump on a busy machine

  const { toBlob } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.toBlob = function (...call) {
    sent += 1;
    return toBlob.apply(this, call);
  };

  puppet.enter = async (acts) => {
    const load = (text) => createImageBitmap(new Blob([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))]));
    const loaded = {};
    for (const [name, files] of Object.entries(acts)) loaded[name] = await Promise.all(files.map(load));
    puppet.acts = loaded;
  };

  puppet.unplug = () => {
    puppet.plugged = false;
    for (const track of puppet.tracks.splice(0)) track.dispatchEvent(new Event("ended"));
  };

  function draw() {
    const now = document.getElementById("stage")?.dataset.state;
    if (now !== state) [state, sent] = [now, 0];
    pen.fillStyle = "gray";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    const act = puppet.acts?.[state] ?? puppet.acts?.front;
    const picture = act?.[Math.min(act.length - 1, Math.floor(sent / 3))];
    if (!picture) return;
    const width = (picture.width * canvas.height) / picture.height;
    pen.drawImage(picture, (canvas.width - width) / 2, 0, width, canvas.height);
  }

  let drawing;
  navigator.mediaDevices.getUserMedia = async () => {
    if (!puppet.plugged) throw new DOMException("", "NotFoundError");
    drawing ??= setInterval(draw, 80);
    const stream = canvas.captureStream();
    puppet.tracks.push(...stream.getTracks());
    return stream;
  };
})();
