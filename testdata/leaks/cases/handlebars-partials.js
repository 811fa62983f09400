'use strict';
// A mailer registers the body of each campaign as a partial of the layout.
const Handlebars = require('handlebars');

const layout = Handlebars.compile('<main>{{> (lookup . "body")}}</main>');
let campaignNo = 0;

exports.step = function renderMail() {
  const body = `campaign${++campaignNo}`;
  Handlebars.registerPartial(body, Handlebars.compile(`<p>Offer ${campaignNo} for {{name}}</p>`));
  return layout({ body, name: 'reader' });
};
