pero su padre quiere un carro nuevo ahora
el niño tiene una casa grande
mi hermana quiere una mesa
bueno mi amigo vende el vino
ella tiene una mesa en lima
el niño tiene un carro nuevo
mi amigo compra una mesa
mi hermana vende un perro
mi madre quiere un carro
pero ella tiene un perro
bueno su padre vende un carro para el verano
mi madre quiere una casa en lima
sí mi amigo compra una casa ahora
sí mi hermana quiere un carro en lima
bueno ella quiere un perro para el verano
bueno ella tiene una casa en lima
ella quiere un carro nuevo para el verano
mi amigo busca un carro para el verano
pero mi hermana busca una casa
pero mi madre vende un carro nuevo
bueno su padre compra un carro ahora
sí el niño vende el vino en lima
sí mi hermana busca una casa
sí mi amigo compra un carro
sí su padre compra una casa en lima
sí su padre tiene un carro nuevo
ella quiere una mesa
mi hermana compra el vino para el verano
mi madre compra un carro en lima
bueno ella busca un perro
el niño quiere un carro nuevo
ella compra un perro para el verano
mi madre busca un carro
el niño quiere un perro para el verano
pero mi madre compra una mesa para el verano
sí el niño quiere un carro para el verano
bueno mi madre vende una mesa ahora
ella busca un carro nuevo en lima
mi hermana busca un carro ahora
pero mi amigo quiere una casa en lima
pero ella vende un carro nuevo en lima
sí mi amigo quiere un carro nuevo para el verano
sí ella quiere un carro
pero mi hermana busca el vino en lima
sí ella quiere una mesa en lima
pero ella quiere un carro en lima
sí ella busca un carro
bueno su padre quiere el vino
pero mi madre tiene un carro nuevo en lima
bueno su padre vende una casa grande para el verano
mi amigo compra el vino para el verano
sí mi amigo compra un carro nuevo en lima
mi madre tiene el vino para el verano
pero ella tiene un perro
el niño tiene un perro
mi hermana quiere un perro para el verano
mi amigo vende una mesa para el verano
sí el niño compra una casa ahora
mi madre quiere una casa en lima
bueno su padre busca un carro nuevo
pero su padre vende el vino ahora
sí mi hermana quiere el vino ahora
sí mi amigo quiere un carro
bueno el niño compra una casa grande ahora
sí el niño tiene un perro ahora
bueno mi amigo busca un perro
pero mi hermana quiere un carro nuevo
bueno mi hermana quiere el vino ahora
pero mi madre quiere una casa grande ahora
bueno el niño busca un perro para el verano
sí el niño busca una mesa
pero mi amigo quiere una casa grande en lima
bueno su padre busca una casa en lima
sí el niño quiere un perro para el verano
mi hermana compra una mesa
sí mi hermana tiene un carro nuevo para el verano
el niño compra el vino en lima
el niño vende un perro para el verano
sí mi madre quiere un carro para el verano
pero el niño compra una casa grande ahora
mi hermana tiene un carro en lima
pero ella quiere el vino en lima
pero mi hermana busca un carro en lima
pero mi madre vende una casa en lima
pero el niño vende una casa grande ahora
mi hermana busca un carro nuevo para el verano
pero mi amigo busca un carro nuevo para el verano
bueno el niño tiene un carro para el verano
su padre vende una casa grande para el verano
pero su padre busca un carro
el niño compra una mesa en lima
pero mi madre busca el vino ahora
mi hermana tiene un carro
ella vende un carro para el verano
el niño busca una casa
mi madre compra una casa grande
su padre busca un perro
pero mi madre busca un carro nuevo
mi amigo tiene una casa ahora
ella busca una casa grande
sí mi hermana compra el vino
bueno mi amigo tiene una casa para el verano
su padre compra una mesa para el verano
sí ella quiere una casa
sí mi madre compra una casa grande ahora
sí mi amigo compra el vino
sí mi hermana compra un perro en lima
sí mi amigo tiene un carro nuevo
sí el niño busca un perro
ella quiere una casa ahora
mi hermana vende el vino ahora
bueno mi madre busca una mesa para el verano
sí mi hermana compra una casa ahora
bueno mi hermana tiene una mesa
mi hermana busca un carro nuevo
ella compra una mesa en lima
su padre quiere el vino en lima
bueno el niño tiene una casa grande en lima
sí ella busca un carro nuevo en lima
pero mi hermana compra el vino
