follow($("picture"), $("note"), () => fetch(location.pathname + "/picture.png"), () => 100);
